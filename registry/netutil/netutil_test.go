package netutil

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"
)

func TestWhichResultsAMemoKeeps(t *testing.T) {
	var memo Memo[int]
	calls := 0
	failOnce := func() (int, error) {
		if calls++; calls%2 == 1 {
			return calls, errors.New("down")
		}
		return calls, nil
	}
	var got []int
	note := func(value int, _ error) { got = append(got, value) }
	for range 3 {
		note(memo.Try(t.Context(), "tried", failOnce))
	}
	for range 2 {
		note(memo.Do(t.Context(), "done", failOnce))
	}
	memo.Forget("done")
	note(memo.Do(t.Context(), "done", failOnce))
	if want := []int{1, 2, 2, 3, 3, 4}; !slices.Equal(got, want) {
		t.Errorf("got the results of the calls %v, want %v", got, want)
	}
}

func TestRetryAfter(t *testing.T) {
	for value, want := range map[string]struct {
		wait  time.Duration
		given bool
	}{
		"": {}, "soon": {}, "0": {0, true}, "-1": {0, true}, "7": {7 * time.Second, true},
		"Mon, 01 Jan 2024 00:01:00 GMT": {time.Minute, true},
		"Sun, 31 Dec 2023 23:59:00 GMT": {0, true},
	} {
		header := http.Header{"Retry-After": {value}, "Date": {"Mon, 01 Jan 2024 00:00:00 GMT"}}
		if wait, given := RetryAfter(header); wait != want.wait || given != want.given {
			t.Errorf("%q is read as %v, %t", value, wait, given)
		}
	}
}
