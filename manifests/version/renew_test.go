package version

import "testing"

func TestRenewedURL(t *testing.T) {
	for _, c := range []struct{ from, to, url, want string }{
		{"v1.6.stable.1", "v1.7.stable.1", "/v1.6.stable.1/policy-1.6-1.rpm", "/v1.7.stable.1/policy-1.7-1.rpm"},
		{"5.2.1", "5.4.3", "/tool%2Fv5.2.1/tool_v5.2.1_linux", "/tool%2Fv5.4.3/tool_v5.4.3_linux"},
		{"v1.30.4+k3s1", "v1.31.0+k3s2", "/v1.30.4%2Bk3s1/k3s-v1.30.4-k3s1", "/v1.31.0%2Bk3s2/k3s-v1.31.0-k3s2"},
		{"8.9.1", "8.10.0", "/curl-8_9_1/curl-8.9.1.tar.gz", "/curl-8_10_0/curl-8.10.0.tar.gz"},
		{"1.6.3", "1.7.0", "/api/v1.6/sources/1.6/tool-1.6.3.tar", "/api/v1.6/sources/1.7/tool-1.7.0.tar"},
		{"1.6", "1.7", "//10.1.6.2/1.6/for-11.6-and-1.6.3", "//10.1.6.2/1.7/for-11.6-and-1.6.3"},
	} {
		if got := RenewedURL(c.url, c.from, c.to); got != c.want {
			t.Errorf("%s from %s to %s: got %s, want %s", c.url, c.from, c.to, got, c.want)
		}
	}
}
