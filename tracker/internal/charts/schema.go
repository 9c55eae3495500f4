package charts

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/bumper/bumper/tracker/lists"
)

const schemaFile = "values.schema.json"

func decodeSchema(f files) (any, error) {
	return jsonschema.UnmarshalJSON(bytes.NewReader(f[schemaFile]))
}

// refusals returns what the schemas of a chart and its subcharts object to, in words that
// quote no value. isWhole is false if a part of them could not be applied.
func (c *Chart) refusals(ours mapping) (found []string, isWhole bool) {
	isWhole = true
	// A null removes a default.
	values := mappingOf(without(merge(c.defaults, ours), func(key []string, value any) bool {
		_, isOurs := lookUp(ours, key...)
		_, hasDefault := lookUp(c.defaults, key...)
		return value == nil && isOurs && hasDefault
	}))
	for _, p := range c.enabled(values) {
		if len(p.files[schemaFile]) == 0 || p.isLibrary {
			continue
		}
		own := mappingOf(at(values, p.key...))
		if len(p.key) > 0 {
			own = merge(own, mapping{"global": merge(nil, mappingOf(values["global"]))})
		}
		failure, applied := validate(p.files, merge(nil, own))
		if isWhole = isWhole && applied; failure != nil {
			found = append(found, explain(failure, p.key, own)...)
		}
	}
	return lists.Union(found), isWhole
}

// validate fetches nothing: a reference to another file allows any value.
func validate(f files, values mapping) (failure *jsonschema.ValidationError, isWhole bool) {
	document, err := decodeSchema(f)
	if err != nil {
		return nil, false
	}
	schema, err := compile(document)
	if isWhole = err == nil; !isWhole {
		if schema, err = compile(without(document, func(key []string, value any) bool {
			return (last(key) == "$ref" || last(key) == "$schema") && textOf(value) != "" && !strings.HasPrefix(textOf(value), "#")
		})); err != nil {
			return nil, false
		}
	}
	defer func() {
		if stop := recover(); stop == (outOfSteps{}) {
			failure, isWhole = nil, false
		} else if stop != nil {
			panic(stop)
		}
	}()
	failure, _ = errors.AsType[*jsonschema.ValidationError](schema.Validate(values))
	return failure, isWhole
}

// steps ends a validation that takes too many. A few nested references can ask
// for billions, and a panic is the one way out of the library.
type steps struct{ left int }

type outOfSteps struct{}

func (s *steps) Validate(*jsonschema.ValidatorContext, any) {
	if s.left--; s.left < 0 {
		panic(outOfSteps{})
	}
}

func compile(document any) (*jsonschema.Schema, error) {
	const address, maxSteps = "chart:///" + schemaFile, 300_000
	compiler, counter := jsonschema.NewCompiler(), &steps{maxSteps}
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL:     "chart:///steps",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) { return counter, nil },
	})
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

func explain(failure *jsonschema.ValidationError, prefix []string, values any) (found []string) {
	key, value := child(prefix, failure.InstanceLocation...), values
	for _, name := range failure.InstanceLocation {
		if i, err := strconv.Atoi(name); err == nil && listOf(value) != nil {
			value = listOf(value)[i]
		} else {
			value = at(value, name)
		}
	}
	say := func(key []string, what string) string {
		if len(key) == 0 {
			return "the values " + what
		}
		return fmt.Sprintf("`%s` %s", dotted(key), what)
	}
	each := func(names []string, what string) []string {
		return lists.Map(names, func(name string) string { return say(child(key, name), what) })
	}
	if isPlaceholder(value) {
		return nil
	}
	switch k := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		return slices.Concat(lists.Map(failure.Causes, func(cause *jsonschema.ValidationError) []string { return explain(cause, prefix, values) })...)
	case *kind.AdditionalProperties:
		return each(k.Properties, "is not allowed")
	case *kind.FalseSchema:
		return []string{say(key, "is not allowed")}
	case *kind.Required:
		return each(k.Missing, "is required")
	case *kind.Type:
		return []string{say(key, "must be of the type "+strings.Join(k.Want, " or "))}
	case *kind.Enum:
		return []string{say(key, "must be one of "+someOf(lists.Map(k.Want, spell)))}
	case *kind.AnyOf, *kind.OneOf:
		// One form is enough, and it may be one that only a placeholder fails.
		if slices.ContainsFunc(failure.Causes, func(cause *jsonschema.ValidationError) bool { return len(explain(cause, prefix, values)) == 0 }) {
			return nil
		}
		return []string{say(key, "must have one of the allowed forms")}
	}
	return []string{say(key, "must meet `"+cmp.Or(strings.Join(failure.ErrorKind.KeywordPath(), "/"), "not")+"`")}
}
