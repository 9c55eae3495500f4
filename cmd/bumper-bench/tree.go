package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/bumper/bumper/registry/registrytest"
)

const service = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: %[1]s
  namespace: %[2]s
  labels: {app.kubernetes.io/name: %[1]s}
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: %[1]s}
  template:
    metadata:
      labels: {app.kubernetes.io/name: %[1]s}
    spec:
      containers:
        - name: server
          image: %[3]s
          args: [--listen=:9000, --log-level=info]
          ports:
            - containerPort: 9000
          resources:
            limits: {cpu: 500m, memory: 256Mi}
        - name: proxy
          image: %[4]s
---
apiVersion: v1
kind: Service
metadata:
  name: %[1]s
  namespace: %[2]s
spec:
  selector: {app.kubernetes.io/name: %[1]s}
  ports:
    - port: 443
      targetPort: 9000
`

func runTree(ctx context.Context, flags *flag.FlagSet, args []string, out io.Writer) error {
	dir := flags.String("dir", "", "the new `folder` for the repository")
	manifests := flags.Int("manifests", 2000, "how many files")
	images := flags.Int("images", 500, "how many images, at most one a file")
	serve := flags.Bool("serve", false, "then serve the images on loopback, until interrupted")
	latency := flags.Duration("latency", 50*time.Millisecond, "how long each answer takes")
	if err := flags.Parse(args); err != nil || *dir == "" || flags.NArg() > 0 || *images < 1 || *images > *manifests {
		return errors.New("tree needs -dir FOLDER, and from one image to as many as manifests: see -h")
	}
	if err := os.Mkdir(*dir, 0o755); err != nil {
		return err
	}
	files, catalog := generate(*manifests, *images)
	if err := commitFiles(ctx, *dir, files); err != nil || !*serve {
		return err
	}
	registry := registrytest.New(catalog)
	registry.Tokens = true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(*latency)
		registry.ServeHTTP(w, r)
	}))
	defer server.Close()
	fmt.Fprintf(out, "bumper -C %s check -o json --mirror '*=%s'\n", *dir, server.Listener.Addr())
	<-ctx.Done()
	fmt.Fprintln(out, len(registry.Requests()), "requests")
	return nil
}

// generate gives the same tree for the same sizes. Each image has about 300 tags, and one in five is behind within its major version.
func generate(manifests, images int) (map[string]string, registrytest.Catalog) {
	hosts := []string{"docker.io", "gcr.io", "ghcr.io", "quay.io", "registry.k8s.io"}
	schemes := []string{"%d.%d.%d", "v%d.%d.%d", "%d.%d.%d-alpine"}
	random, catalog, pins := rand.New(rand.NewPCG(1, 1)), registrytest.Catalog{}, make([]string, images)
	for i := range pins {
		name, scheme, minors := fmt.Sprintf("%s/vendor%d/product%d", hosts[i%len(hosts)], i, i), schemes[i%len(schemes)], 8+random.IntN(9)
		tags := []string{"latest", fmt.Sprintf("1.%d.0-rc.1", minors)}
		for n := range 2 * minors * 10 {
			tags = append(tags, fmt.Sprintf(scheme, 1+n/10/minors, n/10%minors, n%10))
		}
		for range 50 {
			tags = append(tags, fmt.Sprintf("sha256-%016x%016x%016x%016x.sig", random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()))
		}
		catalog[name], pins[i] = registrytest.Tags(tags...), name+":"+fmt.Sprintf(scheme, 1, minors-1, 9)
		if i/len(hosts)%5 == 0 {
			pins[i] = name + ":" + fmt.Sprintf(scheme, 1, random.IntN(minors-1), random.IntN(10))
		}
	}
	files := map[string]string{}
	for i := range manifests {
		name, team := fmt.Sprint("service-", i), fmt.Sprint("team-", i%50)
		files[team+"/"+name+"/deployment.yaml"] = fmt.Sprintf(service, name, team, pins[i%images], pins[random.IntN(images)])
	}
	return files, catalog
}
