package renovate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
)

// updateTypes are Renovate's names of bumper's levels.
var updateTypes = [...]string{version.Digest: "digest", version.Patch: "patch", version.Minor: "minor", version.Major: "major"}

// policy is what Renovate does with one type of update of one dependency.
type policy struct {
	disabled, needsApproval, autoMerge, needsPerson, pinDigests bool
	hasTwoSchedules                                             bool // of which only the first is kept
	minAge                                                      *config.Age
	group, schedule                                             string
	allowed, labels, addedLabels, reviewers, addedReviewers     []string
}

func (p policy) isHeld() bool { return p.disabled || p.needsApproval }

// and allows only what both allow.
func (p policy) and(q policy) policy {
	p.disabled, p.needsApproval, p.needsPerson = p.disabled || q.disabled, p.needsApproval || q.needsApproval, p.needsPerson || q.needsPerson
	p.autoMerge, p.pinDigests = p.autoMerge && q.autoMerge, p.pinDigests && q.pinDigests
	if p.minAge == nil || q.minAge != nil && *q.minAge > *p.minAge {
		p.minAge = q.minAge
	}
	differ := p.schedule != q.schedule && p.schedule != "" && q.schedule != ""
	p.hasTwoSchedules = p.hasTwoSchedules || q.hasTwoSchedules || differ
	p.group, p.schedule, p.allowed = cmp.Or(p.group, q.group), cmp.Or(p.schedule, q.schedule), lists.Union(p.allowed, q.allowed)
	return p
}

func (m *importer) readSetting(r *rule, key string, raw json.RawMessage) (err error) {
	var on bool
	var list words
	if flag := json.Unmarshal(raw, &on); slices.Contains([]string{"enabled", "automerge", "pinDigests", "dependencyDashboardApproval"}, key) {
		err = flag
	} else if key == "stabilityDays" {
		key, list = "minimumReleaseAge", words{string(raw) + " days"}
	} else if string(raw) != "false" && json.Unmarshal(raw, &list) != nil {
		list = words{string(raw)} // no reader below accepts it
	}
	at, text := r.at(key), strings.Join(list, " ")
	var set func(*policy)
	switch key {
	case "enabled":
		set = func(p *policy) { p.disabled = !on }
	case "dependencyDashboardApproval":
		if set = func(p *policy) { p.needsApproval = on }; on {
			r.fallShort(at, Changed, "these updates are not proposed: use bumper set for one")
		}
	case "automerge":
		set = func(p *policy) { p.autoMerge = on }
	case "automergeSchedule":
		if text != "" && text != "at any time" {
			m.leaveOut(r, at, key)
		}
	case "pinDigests":
		set = func(p *policy) { p.pinDigests = on }
	case "minimumReleaseAge":
		if age, ok := parseAge(text); ok {
			set = func(p *policy) { p.minAge = &age }
		} else {
			r.fallShort(at, Hold, "this is no age that bumper reads: set minAge")
		}
	case "allowedVersions":
		if isExpressible(text) {
			set = func(p *policy) { p.allowed = list }
		} else {
			r.fallShort(at, Hold, "constraint takes a semver range, and tagPattern a regular expression that is not negated")
		}
	case "schedule":
		set = readSchedule(r, list)
	case "groupName", "labels", "addLabels", "reviewers", "additionalReviewers":
		set = m.readNames(r, key, list)
	default:
		// Where a condition is switched off, nothing is lost.
		if !slices.Contains([]string{"false", "null", `"immediate"`}, string(raw)) {
			m.leaveOut(r, at, key)
		}
	}
	if set != nil {
		r.options[key] = set
	}
	return err
}

// waitForPerson stands for a condition that bumper cannot check. No later rule undoes it.
func waitForPerson(p *policy) { p.needsPerson = true }

func (m *importer) readNames(r *rule, key string, names words) func(*policy) {
	if plain := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.Contains(name, "{{") }); len(plain) < len(names) {
		r.fallShort(r.at(key), Lost, "Handlebars templates are not translated")
		names = plain
	}
	if r.phase != topLevel && (key == "labels" || key == "reviewers") {
		r.fallShort(r.at(key), Changed, "these add to those of the top level, and do not replace them")
	}
	owner, _, _ := strings.Cut(m.Name, "/")
	people := lists.Map(names, strings.NewReplacer("team:", owner+"/", "@", "").Replace)
	return map[string]func(*policy){
		"groupName":           func(p *policy) { p.group = strings.Join(names, " ") },
		"labels":              func(p *policy) { p.labels = names },
		"addLabels":           func(p *policy) { p.addedLabels = lists.Union(p.addedLabels, names) },
		"reviewers":           func(p *policy) { p.reviewers = people },
		"additionalReviewers": func(p *policy) { p.addedReviewers = lists.Union(p.addedReviewers, people) },
	}[key]
}

func isExpressible(allowed string) bool {
	if expression, isRegexp := regexpIn(allowed); isRegexp {
		_, err := regexp.Compile(expression)
		return err == nil && !strings.Contains(allowed, "{{")
	}
	return new(config.Constraint).UnmarshalText([]byte(allowed)) == nil
}

var longAge = regexp.MustCompile(`^(\d{1,4}) *(second|minute|hour|month|year)s?$`)

func parseAge(text string) (age config.Age, ok bool) {
	if parts := longAge.FindStringSubmatch(strings.ToLower(text)); parts != nil {
		const day = 24 * time.Hour
		count, _ := strconv.ParseFloat(parts[1], 64)
		unit := map[string]time.Duration{"second": time.Second, "minute": time.Minute, "hour": time.Hour, "month": 31 * day, "year": 366 * day}[parts[2]]
		text = fmt.Sprintf("%.0fs", count*unit.Seconds())
	}
	err := age.UnmarshalText([]byte(cmp.Or(text, "0")))
	return age, err == nil
}
