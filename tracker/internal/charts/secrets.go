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
	"github.com/bumper/bumper/tracker/internal/lists"
)

const hidden = "(hidden)"

const secretWords = `passw(?:or)?d|passphrase|pass\b|pwd|secret|token|credential|creds|(?:api|access|private|license|licence|auth|encryption|signing|master)[_.-]?key|[_.-]key\b|^key$|dsn\b|salt|webhook[_.-]?url|authorization|cookie`

var (
	secretName = regexp.MustCompile(`(?i:` + secretWords + `)|[a-z]Key$`)
	// referenceName is that of a value which only says where a secret is.
	referenceName = regexp.MustCompile(`(?i)^existing|(?:secret|token|key)[_.-]?(?:name|ref|file|path)s?$|^(?:name|enabled|create|type|kind|namespace|mountPath|topologyKey|imagePullSecrets|pullSecrets|automountServiceAccountToken)$`)
	// secretText finds, in any string, what follows a secret's name, a URL's password, and a block of PEM.
	secretText = regexp.MustCompile(`(?im)((?:` + secretWords + `)["']?[ \t]*[:=][ \t]*)\S.*|(://[^/\s:@]*:)[^/\s]+(@)|-----BEGIN(?s:.*)`)
	// token finds the runs that may be random.
	token = regexp.MustCompile(`(?:sha256:)?[A-Za-z0-9+]{16,}=*`)
)

// isSecretKey goes by the last name, or by a block's for what does not say otherwise.
func isSecretKey(key []string) bool {
	return !referenceName.MatchString(last(key)) && slices.ContainsFunc(key, secretName.MatchString)
}

// concealer hides what may be secret in the text that a chart makes of our values.
type concealer struct {
	// ours has each of our strings that is not the chart's too, and secrets matches those that may be secret.
	ours    []string
	secrets *regexp.Regexp
}

// newConcealer takes a value of ours for a secret if its key or its variable is named like
// one, if it looks like one, or if it turns up in a rendered Secret.
func newConcealer(use chartvalues.Installation, chart *Chart, objects ...objects) concealer {
	stored := storedSecrets(objects)
	var ours, secrets []string
	visit(use.Values, nil, func(key []string, value any) {
		if isSecretVariable(value) {
			secrets = append(secrets, plainText(at(value, "value")))
		}
		if !isText(value) {
			return
		}
		text := plainText(value)
		isStored := slices.ContainsFunc(stored, func(datum string) bool { return datum == text || len(text) >= 6 && strings.Contains(datum, text) })
		isOurs := text != use.Name && text != use.Namespace && !chart.mentions(text)
		if isOurs {
			ours = append(ours, text)
		}
		if isSecretKey(key) || isStored && isOurs {
			secrets = append(secrets, text)
		}
	})
	return concealer{slices.Concat(ours, secrets), anyOf(secrets)}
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

func (c concealer) text(text string) string {
	text = secretText.ReplaceAllString(c.secrets.ReplaceAllLiteralString(text, hidden), "${1}${2}"+hidden+"${3}")
	return token.ReplaceAllStringFunc(text, func(run string) string {
		if strings.HasPrefix(run, "sha256:") || len(digitRun.FindAllString(run, 2)) < 2 {
			return run
		}
		return hidden
	})
}

// message hides all our strings, since a failed render cannot show which would have gone into a Secret.
func (c concealer) message(text string) string {
	return anyOf(c.ours).ReplaceAllLiteralString(text, hidden)
}

var digitRun = regexp.MustCompile(`\d+`)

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
