package charts

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/manifests/chartvalues"
	"github.com/bumper/bumper/tracker/lists"
)

const hidden = "(hidden)"

const secretWords = `passw(?:or)?d|passphrase|pass\b|pwd|secret|token|credential|creds|(?:api|access|private|license|licence|auth|encryption|signing|master)[_.-]?key|[_.-]key\b|^key$|dsn\b|salt|webhook[_.-]?url|authorization|cookie`

var (
	secretName = regexp.MustCompile(`(?i:` + secretWords + `)|[a-z]Key$`)
	// referenceName is that of a value which only says where a secret is.
	referenceName = regexp.MustCompile(`(?i)^existing|(?:secret|token|key)[_.-]?(?:name|ref|file|path)s?$|^(?:name|enabled|create|type|kind|namespace|mountPath|topologyKey|imagePullSecrets|pullSecrets|automountServiceAccountToken)$`)
	// secretText finds, in any string, what follows a secret's name, a URL's password, and a block of PEM.
	secretText = regexp.MustCompile(`(?im)((?:` + secretWords + `)["']?[ \t]*[:=][ \t]*)\S.*|(://[^/\s:@]*:)\S+(@)|-----BEGIN(?s:.*)`)
	// nameKey is the key of a value that names an image or an object, and plainName such a value.
	nameKey   = regexp.MustCompile(`^(?:name|namespace|image|registry|repository|tag|digest)$|(?:Name|Override|Class|Claim)$`)
	plainName = regexp.MustCompile(`^[\w./-]+(?::[\w.-]+)?(?:@sha256:\w+)?$`)
	// amount is a size or a duration with its unit.
	amount = regexp.MustCompile(`^\d{1,5}(?:\.\d+)?(?:[KMGT]i?|[mshd%])$`)
	// term is the unit in which rendered text is shown or hidden.
	term = regexp.MustCompile(`[\pL\pN]+`)
)

// isSecretKey goes by the last name, or by a block's for what does not say otherwise.
func isSecretKey(key []string) bool {
	return !referenceName.MatchString(last(key)) && slices.ContainsFunc(key, secretName.MatchString)
}

// concealer lets through only what is plainly no secret. A chart may cut, join or encode our
// values in any way, so a term of its output is shown only if its source is known.
type concealer struct {
	// private matches our values that are not plainly safe, and privateText has them in lower case.
	private     *regexp.Regexp
	privateText string
	// public has, in lower case, the terms of the charts and of our safe values.
	public []map[string]bool
}

func newConcealer(use chartvalues.Installation, s step, objects ...objects) concealer {
	stored := storedSecrets(objects)
	// The last terms are those that helm or bumper adds.
	public, private := []string{use.Name, use.Namespace, "release default helm true false null", hidden}, []string{}
	visit(use.Values, nil, func(key []string, value any) {
		if isSecretVariable(value) {
			private = append(private, plainText(at(value, "value")))
		}
		if len(key) > 0 && !isSecretKey(key[:len(key)-1]) {
			public = append(public, last(key))
		}
		if !isText(value) {
			return
		}
		text := plainText(value)
		isStored := slices.ContainsFunc(stored, func(datum string) bool { return datum == text || len(text) >= 6 && strings.Contains(datum, text) })
		isTheCharts := text == use.Name || text == use.Namespace || s.from.hasPhrase(text)
		if !isSecretKey(key) && (isTheCharts || !isStored && isPlain(key, value)) {
			public = append(public, text)
		} else {
			private = append(private, text)
		}
	})
	own := map[string]bool{}
	addTerms(own, strings.Join(public, " "))
	return concealer{anyOf(private), strings.ToLower(strings.Join(private, " ")), []map[string]bool{own, s.from.terms(), s.to.terms()}}
}

// isPlain is true of an amount, of a number up to a port's, and of the name of an image or an object.
func isPlain(key []string, value any) bool {
	text := plainText(value)
	if textOf(value) == "" {
		return len(text) <= len("65535")
	}
	return amount.MatchString(text) || nameKey.MatchString(last(key)) && plainName.MatchString(text)
}

func addTerms(terms map[string]bool, text string) {
	for _, found := range term.FindAllString(strings.ToLower(text), -1) {
		terms[found] = true
	}
}

// readTerms returns the terms of all that the chart publishes.
func (c *Chart) readTerms() map[string]bool {
	terms := map[string]bool{}
	for _, p := range c.parts {
		addTerms(terms, dotted(p.key))
		for name, content := range p.files {
			if !strings.HasPrefix(name, "charts/") { // those are parts too
				addTerms(terms, name+" "+string(content))
			}
		}
	}
	return terms
}

// hasPhrase tells whether the chart itself has a text, and not only as a part of longer terms.
func (c *Chart) hasPhrase(text string) bool {
	found := term.FindAllString(strings.ToLower(text), -1)
	return c.mentions(text) && !slices.ContainsFunc(found, func(t string) bool { return !c.terms()[t] })
}

// isText is true of a string or a number.
func isText(value any) bool {
	_, isSwitch := value.(bool)
	return shapeOf(value) == single && !isSwitch && !isEmpty(value)
}

func plainText(value any) string { return cmp.Or(textOf(value), spell(value)) }

// anyOf matches each line of the texts, also quoted or escaped for a URL, and each text in base64.
func anyOf(texts []string) *regexp.Regexp {
	var forms []string
	for _, text := range texts {
		forms = append(forms, base64.StdEncoding.EncodeToString([]byte(text)))
		for line := range strings.Lines(strings.ToValidUTF8(text, "")) {
			if line = strings.TrimSpace(line); len(line) > 2 {
				quoted := strconv.Quote(line)
				forms = append(forms, line, quoted[1:len(quoted)-1], url.QueryEscape(line))
			}
		}
	}
	// The longest first, since one may be the start of another.
	forms = lists.Union(forms)
	slices.SortStableFunc(forms, func(a, b string) int { return len(b) - len(a) })
	for i, form := range forms {
		if forms[i] = regexp.QuoteMeta(form); len(form) < 6 && word.FindString(form) == form {
			forms[i] = `\b` + forms[i] + `\b`
		}
	}
	pattern, err := regexp.Compile(cmp.Or(strings.Join(forms, "|"), `$.`))
	if err != nil { // it is too large
		return regexp.MustCompile(`.+`)
	}
	return pattern
}

// isSecretVariable is true of an item such as {name: DB_PASSWORD, value: …}.
func isSecretVariable(item any) bool {
	return isText(at(item, "value")) && isSecretKey([]string{textOf(at(item, "name"))})
}

func storedSecrets(all []objects) (data []string) {
	for _, rendered := range all {
		for id, object := range rendered {
			if id.kind != "Secret" {
				continue
			}
			visit([]any{object["data"], object["stringData"]}, nil, func(_ []string, value any) {
				decoded, _ := base64.StdEncoding.DecodeString(textOf(value))
				data = append(data, textOf(value), string(decoded))
			})
		}
	}
	return data
}

// markChanged says which of a Secret's hidden data differ, such as a file of settings.
// A password or a key that the chart makes up differs in every render.
func markChanged(lines []line, before, after mapping) {
	for i, l := range lines {
		block, name, _ := strings.Cut(l.path, ".")
		was, is := textOf(at(before, block, name)), textOf(at(after, block, name))
		decoded, _ := base64.StdEncoding.DecodeString(is)
		text := is + string(decoded)
		isRandom := len(was) == len(is) && !strings.Contains(text, "\n") || strings.Contains(text, "-----BEGIN")
		if l.value == hidden && was != "" && was != is && !isRandom {
			lines[i].value = "(hidden, and changed)"
		}
	}
}

// text hides our private values, a chart's own passwords, and each term of unknown source but a number that the chart has worked out.
func (c concealer) text(text string) string {
	return c.keepTerms(secretText.ReplaceAllString(c.private.ReplaceAllLiteralString(text, hidden), "${1}${2}"+hidden+"${3}"), number)
}

// key is for the path of a field, since a chart may make keys of our values.
func (c concealer) key(path string) string { return c.keepTerms(path, number) }

// message also keeps the ordinary words in which helm says what failed.
func (c concealer) message(text string) string {
	return c.keepTerms(c.private.ReplaceAllLiteralString(text, hidden), numberOrWord)
}

var (
	number       = regexp.MustCompile(`^v?\d+$`)
	numberOrWord = regexp.MustCompile(`^(?:v?\d+|[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{2,15})*|YAML|JSON)$`)
)

// keepTerms keeps the public terms, and those of a harmless form that are no piece of a private value.
func (c concealer) keepTerms(text string, harmless *regexp.Regexp) string {
	return term.ReplaceAllStringFunc(text, func(found string) string {
		lower := strings.ToLower(found)
		isPublic := slices.ContainsFunc(c.public, func(terms map[string]bool) bool { return terms[lower] })
		if isPublic || harmless.MatchString(found) && (len(found) < 4 || !strings.Contains(c.privateText, lower)) {
			return found
		}
		return hidden
	})
}

// object returns a copy without secrets. A Secret keeps only the names of its data.
func (c concealer) object(object mapping) any {
	isSecret := strings.HasSuffix(textOf(object["kind"]), "Secret") && object["kind"] != "ExternalSecret"
	concealed, _ := transform(object, nil, func(key []string, value any) (any, bool) {
		switch {
		case isSecretVariable(value):
			return merge(mappingOf(value), mapping{"value": hidden}), true
		case !isText(value):
			return value, true
		case isSecret && !slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, key[0]), last(key) == "caBundle",
			last(key) != "key" && isSecretKey(key[len(key)-1:]):
			return hidden, true
		}
		text := plainText(value)
		if concealed := c.text(text); concealed != text {
			return concealed, true
		}
		return value, true
	})
	return concealed
}
