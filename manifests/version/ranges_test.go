package version_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/bumper/bumper/manifests/version"
)

func TestARaisedRangeKeepsItsOperatorAndPrecision(t *testing.T) {
	for _, test := range []struct {
		dialect        version.Dialect
		text, to, want string
	}{
		{version.Helm, "^1.0.0", "2.1.0", "^2.1.0"},
		{version.Helm, "~ 1.2", "v1.4.7", "~ 1.4"},
		{version.Helm, "v1.42.*", "1.43.2", "v1.43.*"},
		{version.Helm, "2.x.x", "3.1.4", "3.x.x"},
		{version.Helm, ">=1.0.0 <2.0.0", "2.1.0", ">=1.0.0 <3.0.0"},
		{version.Helm, ">=1.0.0, <1.4.0", "1.6.2", ">=1.0.0, <1.7.0"},
		{version.Helm, "<=1.4.2", "1.5.0", "<=1.5.0"},
		{version.Terraform, "~> 19.0", "20.11.3", "~> 20.11"},
		{version.Terraform, "= 1.2.3", "1.3.0", "= 1.3.0"},
		{version.Helm, "^1.0.0", "2.0.0-rc.1", ""},
	} {
		r, _ := version.ParseRange(test.text, test.dialect)
		if got, ok := r.Reaching(test.to); ok != (test.want != "") || ok && got != test.want {
			t.Errorf("%s to %s gives %q, %t; want %q", test.text, test.to, got, ok, test.want)
		}
	}
	for _, text := range []string{"", "*", "1.x || 2.x", "1.0 - 2.0", ">=1.0.0-0", "!=1.2.3", "latest"} {
		if _, ok := version.ParseRange(text, version.Helm); ok {
			t.Errorf("%q is read as a range that can be raised", text)
		}
	}
}

func TestTerraformLetsTheLastNumberRise(t *testing.T) {
	for text, want := range map[string][2]bool{"~> 1.2": {true, true}, "~> 1.2.0": {true, false}} {
		r, _ := version.ParseRange(text, version.Terraform)
		if got := [2]bool{r.Allows("1.2.9"), r.Allows("1.9.0")}; got != want || r.Allows("2.0.0") {
			t.Errorf("%s admits 1.2.9 and 1.9.0: %v, want %v, and never 2.0.0", text, got, want)
		}
	}
}

// Helm resolves its ranges with this library.
func TestRangesAgreeWithHelm(t *testing.T) {
	random := rand.New(rand.NewPCG(22, 1))
	numbers := func() string { return fmt.Sprintf("%d.%d.%d", random.IntN(3), 1+random.IntN(3), random.IntN(3)) }
	operators := []string{"", "=", "^", "~", "~>", ">=", ">", "<", "<="}
	for range 3000 {
		text, tag := operators[random.IntN(len(operators))]+numbers()[:1+2*random.IntN(3)], numbers()
		ours, _ := version.ParseRange(text, version.Helm)
		theirs, err := semver.NewConstraint(text)
		if err != nil {
			t.Fatal(err)
		}
		if want := theirs.Check(semver.MustParse(tag)); ours.Allows(tag) != want {
			t.Fatalf("%s admits %s: want %t", text, tag, want)
		}
	}
}
