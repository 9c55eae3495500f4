package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/report"
)

var checkFormats = []string{report.Table, report.JSON, report.Markdown, report.SARIF, report.HTML, report.Actions}

// writeCheck writes the result of a check to out, in one of checkFormats.
func (a *app) writeCheck(ctx context.Context, out io.Writer, format string, w *workspace, check report.Check) error {
	switch format {
	case report.SARIF:
		return check.SARIF(out, currentVersion())
	case report.HTML:
		return a.checkPage(ctx, w, check.Plan).Write(out)
	}
	return a.write(out, format, check)
}

// reportFlag collects each --report FORMAT=FILE.
type reportFlag []reportFile

type reportFile struct{ format, file string }

func (r *reportFlag) String() string { return "" }
func (r *reportFlag) Type() string   { return "stringArray" }

func (r *reportFlag) Set(value string) error {
	name, file, _ := strings.Cut(value, "=")
	if file == "" {
		return errors.New("write FORMAT=FILE, such as sarif=bumper.sarif")
	}
	format := choice{words: checkFormats}
	err := format.Set(name)
	*r = append(*r, reportFile{format.value, file})
	return err
}

func (r reportFlag) write(write func(out io.Writer, format string) error) (err error) {
	for _, extra := range r {
		err = errors.Join(err, writeFile(extra.file, os.O_TRUNC, func(out io.Writer) error { return write(out, extra.format) }))
	}
	return err
}
