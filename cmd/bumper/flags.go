package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const environmentAnnotation = "bumper-environment"

// allowEnvironment lets BUMPER_MIN_AGE stand in for --min-age, and so on.
func allowEnvironment(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		variable := "BUMPER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		flag := flags.Lookup(name)
		flag.Usage += " [$" + variable + "]"
		_ = flags.SetAnnotation(name, environmentAnnotation, []string{variable}) // the flag exists
	}
}

// flagsFromEnvironment fills in the flags that the command line left out. An
// empty variable counts as unset, which is how CI passes an input left blank.
func (a *app) flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[environmentAnnotation] {
			value := strings.TrimSpace(a.getenv(variable))
			if value == "" || flag.Changed || err != nil {
				continue
			}
			if cause := flag.Value.Set(value); cause != nil {
				err = usageErrorf("invalid value %q in %s: %w", value, variable, cause)
			}
			flag.Changed = true
		}
	})
	return err
}

// choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "string" }

func (c *choice) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use %s", alternatives(c.words))
	}
	c.value = word
	return nil
}

func alternatives(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// outputFlag adds -o to cmd. The first format is the default.
func outputFlag(cmd *cobra.Command, formats ...string) *string {
	output := &choice{value: formats[0], words: formats}
	cmd.Flags().VarP(output, "output", "o", "print as `FORMAT`: "+alternatives(formats))
	completeWords(cmd, "output", formats...)
	return &output.value
}

// listFlag is a flag that may be repeated, and that splits its value at commas
// and line ends, so that one environment variable can hold several.
type listFlag []string

func (l *listFlag) String() string { return strings.Join(*l, ",") }
func (l *listFlag) Type() string   { return "stringSlice" }

func (l *listFlag) Set(value string) error {
	before := len(*l)
	for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == '\n' }) {
		if item = strings.TrimSpace(item); item != "" {
			*l = append(*l, item)
		}
	}
	if len(*l) == before {
		return errors.New("it is empty")
	}
	return nil
}
