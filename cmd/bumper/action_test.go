package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
)

type actionFile struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []yaml.Node }
}

type actionStep struct {
	ID, If, Run string
	Env         map[string]string
}

func decodeFile(t *testing.T, name string, into any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(readText(t, name)), into); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

// TestAction runs the scripts in testdata/action, which have one more command:
//
//	action CODE [INPUT=VALUE]...  runs the Action's shell steps, to that exit code
//
// It leaves the Action's outputs in the file outputs, and its summary in summary.
func TestAction(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the Action needs bash")
	}
	var action actionFile
	decodeFile(t, "../../action.yml", &action)
	params := scriptParams("testdata/action")
	params.Cmds["action"] = action.run
	testscript.Run(t, params)
}

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// run acts as a runner whose cache holds the program.
func (a actionFile) run(ts *testscript.TestScript, _ bool, args []string) {
	known := map[string]string{"github.token": "the-workflow-token"}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string { return known[expression.FindStringSubmatch(match)[1]] })
	}
	for name, input := range a.Inputs {
		known["inputs."+name] = expand(input.Default)
	}
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		known["inputs."+name] = value
	}
	setUpRunner(ts)
	for _, node := range a.Runs.Steps {
		var step actionStep
		ts.Check(node.Decode(&step))
		if step.Run == "" || strings.Contains(step.If, "cache-hit != 'true'") {
			continue
		}
		code, command := "0", []string{"env"}
		if step.ID == "run" {
			code = args[0]
		}
		for name, value := range step.Env {
			command = append(command, name+"="+expand(value))
		}
		ts.Check(os.WriteFile(ts.Getenv("GITHUB_OUTPUT"), nil, 0o600))
		scriptExits(ts, false, append(append([]string{code}, command...), "bash", "-eo", "pipefail", "-c", expand(step.Run)))
		for line := range strings.Lines(ts.ReadFile(ts.Getenv("GITHUB_OUTPUT"))) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			known["steps."+step.ID+".outputs."+name] = value
		}
	}
	outputs := "source=" + known["steps.source.outputs.hash"] + "\n"
	for name, output := range a.Outputs {
		outputs += name + "=" + expand(output.Value) + "\n"
	}
	ts.Check(os.WriteFile(ts.MkAbs("outputs"), []byte(outputs), 0o600))
}

func setUpRunner(ts *testscript.TestScript) {
	root, err := filepath.Abs("../..")
	ts.Check(err)
	temp := ts.MkAbs(".tmp/runner temp")
	ts.Setenv("GITHUB_ACTION_PATH", root)
	ts.Setenv("RUNNER_TEMP", temp)
	ts.Setenv("GITHUB_OUTPUT", filepath.Join(temp, "output"))
	ts.Setenv("GITHUB_STEP_SUMMARY", ts.MkAbs("summary"))
	// A script may have put a program of its own there.
	program := filepath.Join(temp, "bumper", "bin", "bumper")
	if _, err := os.Stat(program); err != nil {
		bumper, err := exec.LookPath("bumper")
		ts.Check(err)
		ts.Check(os.MkdirAll(filepath.Dir(program), 0o700))
		ts.Check(os.Symlink(bumper, program))
	}
}

// TestActionlint also lints the Action's steps as those of a workflow, since
// actionlint reads no more of an action than its inputs and outputs.
func TestActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not on the PATH: .ci/run installs it")
	}
	var action actionFile
	decodeFile(t, "../../action.yml", &action)
	type fields = map[string]any
	inputs := fields{}
	for name := range action.Inputs {
		inputs[name] = fields{"type": "string"}
	}
	steps, err := yaml.Marshal(fields{
		"on":   fields{"workflow_call": fields{"inputs": inputs}},
		"jobs": fields{"action": fields{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{".bumper-action/action.yml": readText(t, "../../action.yml"), ".git/HEAD": "", ".github/workflows/steps.yaml": string(steps)}
	for _, name := range examples(t, "workflows") {
		files[".github/workflows/"+filepath.Base(name)] = readText(t, name)
	}
	lint := exec.Command("actionlint")
	lint.Dir = t.TempDir()
	for name, text := range files {
		name = filepath.Join(lint.Dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if output, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
