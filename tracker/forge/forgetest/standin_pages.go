package forgetest

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// lastNumberedPage is how far GitHub lets some callers go in a list of issues with no cursor.
const lastNumberedPage = 10

func (c *call) paging() (number, size int) {
	number, _ = strconv.Atoi(c.FormValue("page"))
	size, err := strconv.Atoi(c.FormValue("per_page"))
	if err != nil {
		size = 30
	}
	return max(number, 1), min(size, 100)
}

// page renders the page that c asks for by number.
func page[T any](c *call, items []T, render func(T) object) []object {
	number, size := c.paging()
	return pageFrom(c, items[min(len(items), (number-1)*size):], render, c.URL.Query())
}

// pageByCursor renders the issues after c's cursor, which outranks its page number.
func pageByCursor(c *call, issues []*issue, render func(*issue) object) (int, any) {
	cursor := func(i *issue) string { return base64.StdEncoding.EncodeToString(fmt.Append(nil, "cursor:", i.number)) }
	number, size := c.paging()
	start, query := (number-1)*size, c.URL.Query()
	if query.Has("after") {
		if start = 1 + slices.IndexFunc(issues, func(i *issue) bool { return cursor(i) == query.Get("after") }); start == 0 {
			return invalid("The cursor is not valid")
		}
	} else if number > lastNumberedPage {
		return refuse(http.StatusUnprocessableEntity, "Pagination with the page parameter is not supported for large datasets, please use cursor based pagination (after/before)")
	}
	if issues = issues[min(len(issues), start):]; len(issues) > size {
		query.Set("after", cursor(issues[size-1]))
	}
	return http.StatusOK, pageFrom(c, issues, render, query)
}

// pageFrom renders the first page of rest, and links to the next. As on GitHub,
// the link names a repository by its ID.
func pageFrom[T any](c *call, rest []T, render func(T) object, next url.Values) []object {
	number, size := c.paging()
	if len(rest) > size {
		path := c.URL.Path
		if c.repo != nil {
			path = strings.Replace(path, "/repos/"+c.PathValue("owner")+"/"+c.PathValue("repo"), fmt.Sprint("/repositories/", c.repo.id), 1)
		}
		next.Set("page", strconv.Itoa(number+1))
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, path, next.Encode()))
	}
	rendered := []object{}
	for _, item := range rest[:min(len(rest), size)] {
		rendered = append(rendered, render(item))
	}
	return rendered
}

// resolveID rewrites the path of such a link to the one that the routes have.
func (s *StandIn) resolveID(req *http.Request) {
	for _, r := range s.repos {
		if rest, ok := strings.CutPrefix(req.URL.Path, fmt.Sprintf("/api/v3/repositories/%d/", r.id)); ok {
			req.URL.Path = "/api/v3/repos/" + r.fullName() + "/" + rest
		}
	}
}
