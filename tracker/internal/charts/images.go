package charts

import (
	"cmp"
	"path"
	"strings"
)

// AppImage tells whether a key holds the tag, or the whole reference, of an image that the
// chart runs at its appVersion by default. known is false if the chart has no image there.
// The name is the image's under the given values, and may be empty.
func (c *Chart) AppImage(key []string, values mapping) (name string, isApp, known bool) {
	value, known := lookUp(c.defaults, key...)
	tag := ""
	if !isEmpty(value) {
		tag = spell(value)
	}
	if strings.HasSuffix(strings.ToLower(last(key)), "image") {
		name, known = tag, tag != ""
		if _, tag, _ = strings.Cut(path.Base(name), ":"); tag != "" {
			name = strings.TrimSuffix(name, ":"+tag)
		}
	} else {
		name = imageName(merge(c.defaults, values), key)
		known = known || imageName(c.defaults, key) != ""
	}
	app := strings.TrimPrefix(c.Metadata.AppVersion, "v")
	isDefault := tag == "" || strings.Contains(tag, ".AppVersion") || strings.HasPrefix(strings.TrimPrefix(tag, "v")+"-", app+"-")
	return name, known && app != "" && isDefault && !c.inSubchart(key), known
}

// imageName puts together the name that stands beside a tag.
func imageName(values mapping, tag []string) string {
	block := at(values, tag[:len(tag)-1]...)
	text := func(within any, key ...string) string { return strings.TrimSuffix(textOf(at(within, key...)), "/") }
	name := cmp.Or(text(block, strings.TrimSuffix(last(tag), "Tag")+"Repository"), text(block, "repository"), text(block, "repo"), text(block, "image"))
	host := cmp.Or(text(values, "global", "imageRegistry"), text(block, "registry"), text(values, "global", "image", "registry"))
	if first, _, _ := strings.Cut(name, "/"); name != "" && host != "" && !strings.Contains(first, ".") {
		return host + "/" + name
	}
	return name
}

// HoldsTag tells whether the value at a key is an image's tag or its whole reference. It is false
// if a digest that the pin does not know of stands with it, since that would outrank a new tag.
func HoldsTag(values mapping, key []string, tag string, knowsDigest bool) bool {
	text, digest, _ := strings.Cut(plainText(at(values, key...)), "@")
	block := at(values, key[:len(key)-1]...)
	digest += textOf(at(block, "digest")) + textOf(at(block, "sha"))
	return (text == tag || strings.HasSuffix(text, ":"+tag)) && (digest == "" || knowsDigest)
}
