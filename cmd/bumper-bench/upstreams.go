package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"github.com/bumper/bumper/registry/registrytest"
)

// oldReleases is enough for the images of one namespace to be seen as released together.
const oldReleases = 30

var (
	dottedNumber = regexp.MustCompile(`\d+(?:\.\d+)+`)
	dayInDate    = regexp.MustCompile(`(?:^|[^0-9a-f])20\d\d-?\d\d-?(\d\d)(?:$|[^0-9a-f])`)
	gitRoute     = regexp.MustCompile(`^/(.+?)(?:\.git)?/info/refs$`)
	gitHubRoute  = regexp.MustCompile(`^/api\.github\.com/repos/([^/]+/[^/]+)/(?:releases|tags)$`)
)

// gitTag is a tag as GitHub lists it among releases and among tags.
type gitTag struct {
	Name    string `json:"name"`
	Release string `json:"tag_name"`
	Commit  struct {
		SHA string `json:"sha"`
	} `json:"commit"`
}

// onePatchAhead serves each pin's upstream with the pinned versions, the next patch of each, and some old releases.
func onePatchAhead(pins []pin) http.Handler {
	catalog, repositories := registrytest.Catalog{}, map[string][]gitTag{}
	isServed := map[[2]string]bool{}
	for _, p := range pins {
		name := strings.Replace(p.Image, "registry-1.docker.io/", "docker.io/", 1)
		for _, tag := range versionsAround(p.Tag) {
			if key := [2]string{name, p.TagPrefix + tag}; p.Tag == "" || p.Unresolved != "" || isServed[key] {
				continue
			}
			isServed[[2]string{name, p.TagPrefix + tag}] = true
			if p.Kind == "image" || p.Kind == "chart" {
				catalog[name] = append(catalog[name], registrytest.Tag{Name: tag})
				continue
			}
			listed := gitTag{Name: p.TagPrefix + tag, Release: p.TagPrefix + tag}
			if listed.Commit.SHA = fmt.Sprintf("%.20x", sha256.Sum256([]byte(listed.Name))); tag == p.Tag && p.Digest != "" {
				listed.Commit.SHA = p.Digest
			}
			repositories[strings.ToLower(name)] = append(repositories[strings.ToLower(name)], listed)
		}
	}
	images := registrytest.New(catalog)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked := strings.ToLower(r.URL.Path)
		if match := gitHubRoute.FindStringSubmatch(asked); match != nil && repositories["github.com/"+match[1]] != nil {
			_ = json.NewEncoder(w).Encode(repositories["github.com/"+match[1]])
		} else if match := gitRoute.FindStringSubmatch(asked); match != nil && repositories[match[1]] != nil {
			for _, tag := range repositories[match[1]] {
				fmt.Fprintf(w, "%s\trefs/tags/%s\n", tag.Commit.SHA, tag.Name)
			}
		} else {
			images.ServeHTTP(w, r)
		}
	})
}

// versionsAround keeps the tag's spelling. One such as latest or v4 stands alone.
func versionsAround(tag string) []string {
	tags, number := []string{tag}, dottedNumber.FindString(tag)
	if day := dayInDate.FindStringSubmatchIndex(tag); number == "" && day != nil {
		return append(tags, tag[:day[2]]+"31"+tag[day[3]:])
	} else if number == "" {
		return tags
	}
	front, last := number[:strings.LastIndexByte(number, '.')+1], number[strings.LastIndexByte(number, '.')+1:]
	patch, _ := strconv.Atoi(last)
	tags = append(tags, strings.Replace(tag, number, fmt.Sprintf("%s%0*d", front, len(last), patch+1), 1))
	for old := 0; old < oldReleases && strings.Trim(front, "0.") != ""; old++ {
		tags = append(tags, strings.Replace(tag, number, strings.Repeat("0.", strings.Count(front, "."))+strconv.Itoa(old), 1))
	}
	return tags
}
