package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
	"github.com/bumper/bumper/cmd/bumper/internal/term"
)

func (a *app) print(format string, r report.Result) error { return a.write(a.stdout, format, r) }

// write also annotates lines and adds to the step's summary and outputs, in the format for GitHub Actions.
func (a *app) write(out io.Writer, format string, r report.Result) error {
	err := report.Write(term.NewScreen(out, a.getenv), format, r)
	step, isStep := r.(report.Step)
	if !isStep || format != report.Actions {
		return err
	}
	err = errors.Join(err, report.Annotate(out, step))
	if name := a.getenv("GITHUB_STEP_SUMMARY"); name != "" {
		err = errors.Join(err, writeFile(name, os.O_APPEND, func(w io.Writer) error { return a.write(w, report.Markdown, r) }))
	}
	if name := a.getenv("GITHUB_OUTPUT"); name != "" {
		err = errors.Join(err, writeFile(name, os.O_APPEND, func(w io.Writer) error {
			_, err := io.WriteString(w, step.Outputs())
			return err
		}))
	}
	return err
}

func writeFile(name string, mode int, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return fmt.Errorf("write the report: %w", err)
	}
	return errors.Join(write(file), file.Close())
}
