package inventory_test

import (
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"
)

func TestAnExpressionPastTheLimitLeavesTheOtherFilesRead(t *testing.T) {
	// Without the limits, most of these overflow even a stack of this size.
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	const image, operators = `"ghcr.io/acme/deep:1.0.0"`, "past the limit of 5000 operators in one expression"
	many := func(text string) string { return strings.Repeat(text, 100_000) }
	for name, c := range map[string]struct{ file, text, want string }{
		"sum":                 {"a.py", image + many(` + "a,"`), operators},
		"neighbouring texts":  {"a.py", "(" + image + many("\n'a'") + ")", operators},
		"calls":               {"a.py", image + many(".format(a, b)"), operators},
		"negations":           {"a.star", many("not ") + image, operators},
		"lambdas":             {"a.bzl", many("lambda a, b: ") + image, operators},
		"elif":                {"a.star", image + "\nif a:\n  pass" + many("\nelif a:\n  pass"), operators},
		"brackets in texts":   {"a.py", image + "\nb = " + many(`["]", `), operators},
		"conditions":          {"a.tf", many("a?1:") + image, operators},
		"conditions in lines": {"a.tf", "{for a in b : a => " + many("a?1:\n") + image + "}", operators},
		"conditions in text":  {"a.tf", `"${` + many("a?1:") + image + `}"`, operators},
		"directives":          {"a.tf", `"` + many("%{if a}") + `"`, operators},
		"signs":               {"a.tf", many("!") + image, operators},
		"size":                {"a.tf", "[" + many(image+",") + "]", "past the limit of 2 MiB of HCL"},
		"commands":            {"a.sh", image + many(" && a"), "deeper than 10000 levels"},
		"keywords":            {"a.sh", image + "\n" + many("if "), "deeper than 10000 levels"},
		"arithmetic":          {"a.sh", image + "\necho $((" + many("1+") + "1))", "deeper than 10000 levels"},
		"arithmetic signs":    {"a.sh", image + "\necho $((" + many("!") + "1))", "deeper than 10000 levels"},
		"script in YAML":      {"a.yaml", image + "\nrun: a=" + many("${a:-") + " b", ""},
		"script in Make":      {"Makefile", image + "\nall:\n\ta=1; " + many("while "), ""},
		"script in an image":  {"Dockerfile", image + "\nRUN a=1; " + many("{ "), ""},
		"Go":                  {"a.go", image + strings.Repeat(".a", 20_000), ""},
		"records":             {"a.ts", image + many(` + "a"`), ""},
	} {
		text := "image=" + c.text + "\n"
		if c.file == "a.go" {
			text = "package a\nvar " + text
		}
		inv := scan(t, treeOf(c.file, text, "pod.yaml", "image: ghcr.io/acme/shop:1.0.0\n"))
		if last := len(inv.Pins) - 1; last < 0 || inv.Pins[last].File != "pod.yaml" {
			t.Errorf("%s: the pins are %v", name, inv.Pins)
		}
		if c.want != "" && (len(inv.Unread) != 1 || !strings.Contains(inv.Unread[0].Err.Error(), c.want)) {
			t.Errorf("%s: unread are %v", name, inv.Unread)
		}
	}
}

func TestLongListsAndManyStatementsAreNoLongExpression(t *testing.T) {
	many := func(text string) string { return strings.Repeat(text, 6000) }
	inv := scan(t, treeOf(
		"a.py", many("a = b.c(1) + 2\n")+"d = ["+many("'é' + e.f, ")+"]\nname = 'ghcr.io/acme/a'\nimage = name + ':1.0.0'\n",
		"b.tf", "locals {\n  d = ["+many("a.b ? -1 : 2, ")+"]\n  e = {\n"+many("f = g.h # i\n")+"}\n  image = \"ghcr.io/acme/b:1.0.0\"\n}\n",
		"c.sh", many("if a; then b && c; fi\n")+"docker run ghcr.io/acme/c:1.0.0\n",
	))
	if len(inv.Pins) != 3 || len(inv.Unread) > 0 {
		t.Errorf("the pins are %q, and unread are %v", describePins(inv), inv.Unread)
	}
}

func TestEachOfAModulesManyCallersKeepsItsPin(t *testing.T) {
	for callers, isPastLimit := range map[int]bool{70: false, 1000: false, 1100: true} {
		module := "variable \"wanted\" {}\nlocals {\n  tag = var.wanted\n  image = \"ghcr.io/acme/shop:${local.tag}\"\n}\n"
		inv := scan(t, repeat(fstest.MapFS{"app/main.tf": {Data: []byte(module)}}, callers, map[string]string{
			"env§/main.tf": "module \"app\" {\n  source = \"../app\"\n  wanted = \"1.§.0\"\n}\n",
		}))
		tags := map[string]bool{}
		for _, pin := range inv.Pins {
			tags[pin.Tag] = true
		}
		if namesLimit := len(inv.Pins) == 1 && strings.Contains(inv.Pins[0].Unresolved, "limits"); namesLimit != isPastLimit || !isPastLimit && len(tags) != callers {
			t.Errorf("%d callers have %d tags: %.200q", callers, len(tags), describePins(inv))
		}
	}
}
