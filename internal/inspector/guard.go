package inspector

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// guard keeps out the web pages of other sites, which a browser on this machine would let reach
// even a loopback port.
//
// Such a page can have its own site's name resolve to our address (DNS rebinding), and is then
// allowed to read our replies. But its requests still carry that name in the Host header. An address
// there cannot have been rebound.
func (i *Inspector) guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := strings.TrimSuffix((&url.URL{Host: r.Host}).Hostname(), ".")
		_, notAddress := netip.ParseAddr(host)
		if notAddress != nil && !slices.ContainsFunc(i.hosts, func(ours string) bool { return strings.EqualFold(ours, host) }) {
			http.Error(w, "The Host header does not name this server. The setting inspector-hosts adds names.", http.StatusForbidden)
			return
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
