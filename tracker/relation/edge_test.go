package relation

import (
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests/version"
)

func TestEachKindOfEdge(t *testing.T) {
	tags := strings.Fields("1.28.5 1.29.0 1.30.0 1.30.4-alpine 1.31.0 2.0.0")
	for name, test := range map[string]struct {
		edge Edge
		want string
	}{
		"the tags of a member":      {ToMembers([]string{"api", "web"}, [][]string{{"2.0.0", "1.30.4", "1.29.0"}, nil})[0], "1.29.0 2.0.0"},
		"a partner that is ahead":   {ToPartner("web", "v1.29.0", []version.Tag{version.Parse("v1.30.4")}), "1.28.5 1.29.0 1.30.4-alpine"},
		"the cluster's line":        {Edge{Kind: SameLine, At: version.Parse("1.30")}, "1.28.5 1.30.0 1.30.4-alpine"},
		"an unknown cluster":        {Edge{Kind: SameLine}, "1.28.5"},
		"the way to the cluster's":  {Edge{Kind: UpToLine, At: version.Parse("1.30")}, "1.28.5 1.29.0 1.30.0 1.30.4-alpine"},
		"a cluster that is earlier": {Edge{Kind: UpToLine, At: version.Parse("1.27")}, "1.28.5"},
		"an exact appVersion":       {Edge{Kind: NoFurther, At: version.Parse("v1.30.0")}, "1.28.5 1.29.0 1.30.0"},
		"a later line":              {Edge{Kind: Below, At: version.Parse("1.30")}, "1.28.5 1.29.0"},
		"an earlier part":           {Edge{Kind: After, Tags: []string{"1.30.0"}}, "1.30.0"},
	} {
		var allowed []string
		for _, tag := range tags {
			if test.edge.Allows(version.Parse("1.28.1"), version.Parse(tag)) {
				allowed = append(allowed, tag)
			}
		}
		if got := strings.Join(allowed, " "); got != test.want {
			t.Errorf("%s allows %s, want %s", name, got, test.want)
		}
	}
}
