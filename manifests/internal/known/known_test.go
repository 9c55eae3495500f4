package known

import "testing"

func TestEachEntryHasASourceAndNamesOfItsOwn(t *testing.T) {
	all := load()
	for i := range all.Components {
		c := &all.Components[i]
		if c.Source == "" || c.Git+c.Image == "" || len(c.Names) == 0 {
			t.Errorf("%+v needs a name, an upstream and a source", c)
		}
		for _, name := range c.Names {
			if Named(name) != c {
				t.Errorf("%s is the name of two components", name)
			}
		}
	}
	for _, o := range all.Operators {
		if o.Source == "" || DefaultImage(o.Group+"/v1", o.Kind) != o.Image {
			t.Errorf("%+v needs a source, and a kind of its own", o)
		}
	}
}
