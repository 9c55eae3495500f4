package registry

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
)

func TestAPullThatAnotherReplyCountedIsNotCountedTwice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := quota{limit: 10, remaining: 4} // three pulls, and one in reserve
		pull := func(remaining int, reply <-chan struct{}) error {
			_, err := q.spend(httptest.NewRequest(http.MethodGet, "/v2/app/manifests/1", nil), func(*http.Request) (*http.Response, error) {
				<-reply
				return &http.Response{Header: http.Header{"Ratelimit-Limit": {"10;w=21600"}, "Ratelimit-Remaining": {fmt.Sprint(remaining, ";w=21600")}}}, nil
			})
			return err
		}
		late, atOnce, results := make(chan struct{}), make(chan struct{}), make(chan error, 3)
		close(atOnce)
		go func() { results <- pull(3, late) }()
		synctest.Wait()
		results <- pull(2, atOnce)
		go func() { results <- pull(1, atOnce) }()
		synctest.Wait()
		close(late)
		if err := errors.Join(<-results, <-results, <-results); err != nil {
			t.Errorf("within the quota: %v", err)
		}
		if err := pull(0, atOnce); !errors.Is(err, ErrRateLimited) {
			t.Errorf("in the reserve: %v", err)
		}
	})
}
