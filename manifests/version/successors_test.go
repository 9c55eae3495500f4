package version

import (
	"strings"
	"testing"
)

func texts(tags []Tag) string {
	words := make([]string, len(tags))
	for i, tag := range tags {
		words[i] = tag.String()
	}
	return strings.Join(words, " ")
}

func TestSuccessors(t *testing.T) {
	for _, test := range []struct{ name, current, tags, want string }{
		{"numbers by value", "1.9.3", "1.10.0 1.2.11 1.9.8 1.9.3", "1.9.8 1.10.0"},
		{"four parts", "4.0.9.2244", "4.0.10.2544 4.0.9.2300 4.0.10", "4.0.9.2300 4.0.10.2544"},
		{"build numbers", "998", "1004 99 999 7654321 20240105", "999 1004"},
		{"long build numbers", "7012345678", "6999999999 9799770991 10234567890 a1b2c3d", "9799770991 10234567890"},
		{"build numbers that grow long", "build-999870", "build-1000301 build-7654321", "build-1000301"},
		{"a long build number after the version", "1.4-7012345678", "1.4-6999999999 1.4-8123456789", "1.4-8123456789"},
		{"a long build number and its commit", "7012345678-a1b2c3d", "8123456789-0f0f0f0", "8123456789-0f0f0f0"},
		{"a hash of digits", "4812734", "7719283 a1b2c3d", ""},
		{"a hash of digits among builds", "ci-999870", "ci-999999 ci-1234567 ci-a1b2c3d", "ci-999999"},
		{"a hash of digits after the version", "1.4-4812734", "1.3-a1b2c3d 1.4-7719283 1.5-1234567", "1.5-1234567"},
		{"short hashes that read as words", "v20230612-a1b2c3", "v20240105-abc123 v20240106-123456", "v20240105-abc123 v20240106-123456"},
		{"a pin at such a hash", "v20230612-abc123", "v20240105-a1b2c3", "v20240105-a1b2c3"},
		{"a counter that reads as a hash", "1.4-100234", "1.4-100301", "1.4-100301"},
		{"prefix", "jammy-v1.2.0", "jammy-v1.3.0 noble-v1.4.0 v1.5.0", "jammy-v1.3.0"},
		{"flavour", "1.2.0-alpine", "1.3.0-alpine 1.4.0 1.4.0-alpine-slim 1.4.0-alpine3.20", "1.3.0-alpine"},
		{"precision", "2.8", "2.8.4 2.9 2.9.1 3 3.0.0 3.0.1 3.0.2", "2.9"},
		{"a short tag that floats keeps its precision", "2.8", "2.8.4 2.9.0 2.9.1 2.9.2", ""},
		{"a long tag keeps its precision", "2.8.4", "2.8 2.9 3.0 3.1 3.2", ""},

		{"system release, joined", "3.1.0-alpine3.18", "3.1.0-alpine3.19 3.2.0-alpine3.18 3.3.0-alpine3.20", "3.2.0-alpine3.18"},
		{"system release, apart", "5.1.0-debian-11-r9", "5.1.0-debian-11-r10 5.2.0-debian-12-r0", "5.1.0-debian-11-r10"},
		{"windows release", "2.1-nanoserver-1809", "2.1-nanoserver-2004 2.2-nanoserver-1809", "2.2-nanoserver-1809"},
		{"windows release, alone", "2.1-1809", "2.1-1809 2.1-2004 2.2-1809 2.2-2004", "2.2-1809"},
		{"times of day recur", "20240101-1200", "20240101-1200 20240101-1800 20240102-1200 20240102-1800", "20240101-1800 20240102-1200 20240102-1800"},
		{"windows release, after a processor", "2.1-windows-amd64-1809", "2.2-windows-amd64-1809 2.2-windows-amd64-2004", "2.2-windows-amd64-1809"},
		{"neighbours that keep recurring", "2.1-15", "2.1-15 2.1-16 2.2-15 2.2-16 2.3-15 2.3-16", "2.2-15 2.3-15"},
		{"runtime release", "10.1.5-jdk17", "10.1.5-jdk21 10.1.6-jdk17", "10.1.6-jdk17"},
		{"unknown software's release", "6.4-quux8.1", "6.4-quux8.2 6.5-quux8.1", "6.5-quux8.1"},
		{"processor", "1.0.0-arm32v6", "1.0.0-arm32v7 1.1.0-arm64 1.0.1-arm32v6", "1.0.1-arm32v6"},
		{"processor first", "x86_64-1.0.0", "x86_64-1.1.0 aarch64-1.2.0", "x86_64-1.1.0"},
		{"a version after a processor", "arm-2.5", "arm-2.6 arm64-2.7", "arm-2.6"},
		{"a number that recurs is a flavour", "3.0.1-14", "3.0.1-14 3.0.1-16 3.1.0-14 3.1.0-16 3.1.0-18", "3.1.0-14"},
		{"a low number after a system is a counter", "v1.16-debian-1", "v1.16-debian-2 v1.17-debian-1", "v1.16-debian-2 v1.17-debian-1"},
		{"a date after a system is a counter", "3.3-alpine-202301110601", "3.3-alpine-202402140602", "3.3-alpine-202402140602"},

		{"counters by value", "1.4.0-r9", "1.4.0-r10 1.4.0-r8 1.5.0-r0", "1.4.0-r10 1.5.0-r0"},
		{"counters that start again", "1.4-4", "1.4-0 1.4-4 1.4-5 1.5-4 1.5-5", "1.4-5 1.5-4 1.5-5"},
		{"revisions, the early ones pruned", "1.4-r4", "1.4-r4 1.4-r5 1.5-r4 1.5-r5", "1.4-r5 1.5-r4 1.5-r5"},
		{"builds, the early ones pruned", "1.4-build9", "1.4-build9 1.4-build10 1.5-build9 1.5-build10", "1.4-build10 1.5-build9 1.5-build10"},
		{"a number after a dot counts", "1.4-gke.5", "1.4-gke.5 1.4-gke.7 1.5-gke.5 1.5-gke.7", "1.4-gke.7 1.5-gke.5 1.5-gke.7"},
		{"vendor counter", "v1.11.1-eksbuild.9", "v1.11.1-eksbuild.11 v1.11.3-gke.1", "v1.11.1-eksbuild.11"},
		{"counter with digits in its word", "v1.28.3-k3s1", "v1.28.3-k3s2 v1.29.0-rc1-k3s1", "v1.28.3-k3s2"},
		{"build metadata", "v1.28.3+k3s1", "v1.28.4+k3s1", "v1.28.4+k3s1"},
		{"package revision", "1.2-0ubuntu9", "1.2-0ubuntu10 1.2-0ubuntu2", "1.2-0ubuntu10"},
		{"underscore", "17.0.9_9-jre", "17.0.10_7-jre 17.0.9_11-jre", "17.0.9_11-jre 17.0.10_7-jre"},
		{"a java release with a fourth part", "17.0.8_7-jre", "17-jre 17.0.8.1_1-jre 17.0.9_9-jre", "17.0.8.1_1-jre 17.0.9_9-jre"},
		{"java's first releases", "21_35-jre", "21-jre 21.0.1_12-jre 22-jre 22_36-jre", "21.0.1_12-jre 22_36-jre"},
		{"underscores for dots", "v3_2_2", "v3_1_9 v3_2_10 v3_10_0", "v3_2_10 v3_10_0"},
		{"postgres and an extension", "pg16.3-ts2.15.2", "pg16-ts2.17.2 pg16.4-ts2.15.2 pg16.6-ts2.17.2 pg16.6-ts2.17.2-all pg17.2-ts2.17.2", "pg16.4-ts2.15.2 pg16.6-ts2.17.2"},
		{"postgres minors side by side", "2.15-pg16.3", "2.15-pg16.3 2.15-pg16.6 2.16-pg16.3 2.16-pg16.6", "2.15-pg16.6 2.16-pg16.3 2.16-pg16.6"},
		{"builds that gain a time", "9.4-949", "9.4 9.4-949.1717074713 9.4-998 9.5-1731593028 9.5-1731593028-source", "9.4-949.1717074713 9.4-998 9.5-1731593028"},
		{"builds of three parts that gain a time", "1.21.11-8.1724662611", "1.22.9-1739801907", "1.22.9-1739801907"},
		{"a nightly with a time", "1.2.0-1", "1.2.0-2 1.3.0-1717074713", "1.2.0-2"},
		{"a number that is a canary too", "2.1.4", "2.1.4-stable 2.1.5 2.1.5-beta 2.1.5-stable 2.1.6 2.1.6_beta_2025-03-04 2.1.118 2.1.118-canary", "2.1.5"},
		{"a pin on the canaries", "2.1.117", "2.1.117-canary 2.1.118 2.1.118-canary 2.2.0 2.2.0-stable", "2.1.118 2.2.0"},
		{"a beta before its release", "2.1.4", "1.0.0-stable 2.2.0-beta 2.2.0", "2.2.0"},
		{"java 8", "8u92-b14", "8u102-b06 8u92-b9", "8u102-b06"},
		{"cumulative update", "2022-CU9-ubuntu-20.04", "2022-CU10-ubuntu-20.04 2022-CU11-ubuntu-22.04", "2022-CU10-ubuntu-20.04"},
		{"letters", "1.1.1k", "1.1.1w 1.1.1a", "1.1.1w"},
		{"commit after the version", "1.40.1-c0dd5a73e", "1.40.1-ffffff0aa 1.40.4-424562606 1.41.0", "1.40.4-424562606"},

		{"stable stays stable", "1.2.0", "1.3.0-rc.1 1.3.0b2 1.3.0-SNAPSHOT 1.3.0-nightly 1.3.0-M1 1.3.0.dev0 1.3.0-dev 1.3.0-4-gabcdef0", ""},
		{"candidate to final", "2.0.0-rc.9", "2.0.0-rc.10 2.0.0 2.0.0-beta.11 2.1.0-rc.1", "2.0.0-rc.10 2.0.0"},
		{"candidate of a flavour", "3.13.0rc2-slim", "3.13.0 3.13.0-slim", "3.13.0-slim"},
		{"candidate to a longer final", "2.0-rc1", "1.9.0 2.0.0 2.0.1", "2.0.0 2.0.1"},
		{"candidate to the final of its own precision", "2.0-rc1", "2.0 2.0.0 2.0.1", "2.0"},
		{"never released", "0.9.0-beta.3", "0.10.0-beta.1 0.11.0-alpha.1", "0.10.0-beta.1"},
		{"a short tag over pre-releases only", "v2.10", "v2.10.7 v2.11 v2.11.0 v3.0 v3.0.0-beta2", "v2.11"},
		{"long tags for pre-releases only", "2.10", "3.0 3.0.0-beta2", "3.0"},
		{"a word for the final", "4.8.0.CR1", "4.8.0.Final 4.8.1.Final", "4.8.0.Final 4.8.1.Final"},

		{"calendar", "2023.11.28", "2024.02.05 2024.2.5 3.0.0", "2024.2.5"},
		{"calendar keeps its zeros", "2023.09.28", "2024.02.05 2024.2.5", "2024.02.05"},
		{"timestamp", "RELEASE.2023-11-06T22-26-08Z", "RELEASE.2023-11-06T23-00-00Z RELEASE.2024-01-01T00-00-00Z.fips", "RELEASE.2023-11-06T23-00-00Z"},
		{"dated, with a second build", "jammy-20230301.1", "jammy-20230522 jammy-20230522.1 noble-20240101", "jammy-20230522 jammy-20230522.1"},
		{"branch, commit and time", "main-a1b2c3d-1700000000", "main-0f0f0f0-1710000000 dev-0f0f0f0-1720000000", "main-0f0f0f0-1710000000"},

		{"stray dates", "4.5.1", "4.6.0 2021.12.16 20.04.1 20240101.1.0 999.0.0", "4.6.0"},
		{"stray dates in a later part", "1.2.0", "1.2.20230101 1.3.0 1.20230101.0", "1.3.0"},
		{"a stray date for a counter", "1.2.0-1", "1.2.0-2 1.3.0-20230101", "1.2.0-2"},
		{"a date in every release", "2.0.20230727", "2.1.20240101", "2.1.20240101"},
		{"a stray short date", "4.5.1", "4.6.0 21.12.16", "4.6.0"},
		{"a change to short years", "2.1.0", "19.1.0 19.2.0 20.1.0", "19.1.0 19.2.0 20.1.0"},
		{"stray numbers", "7", "8 2024 240611 1234567", "8"},
		{"skipped majors are no strays", "8", "21", "21"},
		{"artifacts", "1.0", "1.1 sha256-0123456789abcdef.sig latest 1e10 1.x", "1.1"},
		{"hash", "48e17c2", "58e17c2 49", ""},
		{"channel", "stable-alpine3.18", "stable-alpine3.19", ""},
		{"pull request", "pr-12", "pr-13", ""},

		{"a counter came", "3.4.7", "3.4.7-0 3.4.9 3.4.9-1 3.4.13-0 3.5.0-0 3.5.1-0", "3.4.9 3.4.13-0 3.5.0-0 3.5.1-0"},
		{"a counter went", "1.1.1-r2", "1.1.2 1.3.0", "1.1.2 1.3.0"},
		{"a v came", "1.7.0", "1.7.0 v1.7.1", "v1.7.1"},
		{"one slip is no new spelling", "v1.2.0", "v1.3.0 1.4.0", "v1.3.0"},
		{"a release that is half pushed", "v1.2.0", "1.2.0 v1.2.0 1.3.0", ""},
		{"nightly builds are no new spelling", "1.2.0", "1.3.0-20240101 1.4.0-20240201", ""},
		{"a part came", "0.4", "0.4 0.5.0 0.5.1 0.6.0", "0.5.0 0.5.1 0.6.0"},
		{"a fix with an extra part", "3.4.1", "3.3 3.4.1 3.5 3.6 3.7 3.8", "3.5 3.6 3.7 3.8"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := texts(Successors(Parse(test.current), strings.Fields(test.tags))); got != test.want {
				t.Errorf("successors of %s are %q, want %q", test.current, got, test.want)
			}
		})
	}
}

func TestContinuation(t *testing.T) {
	for _, test := range []struct{ current, tags, want string }{
		{"3.9.18-alpine3.17", "3.13.1-alpine3.21 3.14.0-alpine 3.14.0", "3.13.1-alpine3.21"},
		{"1.20-slim-buster", "1.22-slim-bookworm 1.23-bookworm", "1.22-slim-bookworm"},
		{"0.118.5", "2020.12.0 2021.1.0 2021.2.0 2021.3.0 2021.4.0 2021.5.0", "2021.5.0"},
		{"0.118.5", "2020.12.0 2021.1.0", ""},
		{"1.2.0", "1.3.0-alpine3.20", ""},
	} {
		got, found := Continuation(Parse(test.current), strings.Fields(test.tags))
		if got.Tag.String() != test.want || found != (test.want != "") {
			t.Errorf("%s continues as %q (%v), want %q", test.current, got.Tag, found, test.want)
		}
	}
}

func TestNewestOverlooked(t *testing.T) {
	var got []string
	for _, tag := range NewestOverlooked(Parse("1.2.0"), strings.Fields("1.3.0 1.3.0-alpine 1.4.0-alpine 2.0.0-rc.1 2.0.0-rc.2 1.5 20240101 latest")) {
		got = append(got, tag.Tag.String()+": "+tag.Reason)
	}
	want := "20240101: it belongs to another numbering; 2.0.0-rc.2: it is a pre-release; " +
		"1.5: it has another prefix, suffix or precision; 1.4.0-alpine: it is another flavour"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
