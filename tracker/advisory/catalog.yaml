# The Go modules whose advisories are about a project's releases. All names are in lower case.
#
#   modules      Without /vN, the main one first. None where the module's versions are not the releases.
#   majorInPath  The main module's path ends in /vN from version 2 on.
#   git          The repositories of its releases, whose tags may have a tagPrefix. One that is not listed is tied
#                to the module of its own name, if the source has a record of that.
#   images       Globs of the images, and of the charts, that are numbered as its releases are. They begin with **
#                where the rest is telling enough to recognise a mirror's copy. The last segment's first word is spelled out.
#   charts       Globs of the charts that have their own numbers, and install the release of their appVersion.
#   source       A record of the Go Vulnerability Database (golang/vulndb at a752ea54) that names the module.

# Runtimes and Kubernetes
- modules: [github.com/containerd/containerd]
  majorInPath: true
  git: [github.com/containerd/containerd]
  source: GO-2026-5758
- modules: [github.com/opencontainers/runc]
  git: [github.com/opencontainers/runc]
  source: GO-2026-5761
- modules: [github.com/cri-o/cri-o]
  git: [github.com/cri-o/cri-o]
  source: GO-2025-3897
- modules: [github.com/moby/buildkit]
  git: [github.com/moby/buildkit]
  images: ["**/moby/buildkit"]
  source: GO-2026-4859
- modules: [github.com/containers/podman]
  majorInPath: true
  git: [github.com/containers/podman, github.com/podman-container-tools/podman]
  images: ["**/podman/stable"]
  source: GO-2026-5568
- modules: [k8s.io/kubernetes, github.com/kubernetes/kubernetes]
  git: [github.com/kubernetes/kubernetes]
  images: ["**/registry.k8s.io/{kube-apiserver,kube-controller-manager,kube-scheduler,kube-proxy,hyperkube}", "**/siderolabs/kubelet", "**/kindest/node"]
  source: GO-2025-4240
- modules: [github.com/k3s-io/k3s, k8s.io/kubernetes]
  git: [github.com/k3s-io/k3s]
  images: ["**/rancher/k3s{,-upgrade}"]
  source: GO-2026-5973
- modules: [github.com/rancher/rke2, k8s.io/kubernetes]
  git: [github.com/rancher/rke2]
  images: ["**/rancher/rke2-{upgrade,runtime}"]
  source: GO-2024-3222
- modules: [go.etcd.io/etcd, go.etcd.io/etcd/**]
  majorInPath: true
  git: [github.com/etcd-io/etcd, github.com/coreos/etcd]
  images: ["**/{registry.k8s.io,coreos,etcd-development,etcd-io,bitnami,bitnamilegacy}/etcd", "**/rancher/{hardened,mirrored-coreos}-etcd"]
  source: GO-2026-4808
- modules: [k8s.io/kops]
  git: [github.com/kubernetes/kops]
  source: GO-2023-2125
- modules: [k8s.io/minikube]
  git: [github.com/kubernetes/minikube]
  source: GO-2023-1961
- modules: [k8s.io/kube-state-metrics]
  git: [github.com/kubernetes/kube-state-metrics]
  images: ["**/{kube-state-metrics,coreos}/kube-state-metrics"]
  charts: ["**/prometheus-community*/**/kube-state-metrics"]
  source: GO-2022-0621
- modules: [kubevirt.io/kubevirt, github.com/kubevirt/kubevirt]
  git: [github.com/kubevirt/kubevirt]
  images: ["**/kubevirt/virt-{operator,api,controller,handler,launcher}"]
  source: GO-2026-5883
- modules: [github.com/rancher/rancher]
  git: [github.com/rancher/rancher]
  images: ["**/rancher/rancher", "releases.rancher.com/server-charts/*/rancher"]
  source: GO-2026-5876
- modules: [github.com/rancher/local-path-provisioner]
  git: [github.com/rancher/local-path-provisioner]
  images: ["**/rancher/local-path-provisioner"]
  source: GO-2026-5218
- modules: [sigs.k8s.io/secrets-store-csi-driver]
  git: [github.com/kubernetes-sigs/secrets-store-csi-driver]
  images: ["**/csi-secrets-store/driver"]
  source: GO-2023-1793

# Networks
- modules: [github.com/coredns/coredns]
  git: [github.com/coredns/coredns]
  images: ["**/{registry.k8s.io,coredns}/coredns", "**/rancher/{hardened,mirrored-coredns}-coredns"]
  charts: [coredns.github.io/helm/coredns]
  source: GO-2026-5667
- modules: [k8s.io/ingress-nginx, github.com/kubernetes/ingress-nginx]
  git: [github.com/kubernetes/ingress-nginx]
  tagPrefix: controller-
  images: ["**/ingress-nginx/controller{,-chroot}", "**/{kubernetes-ingress-controller,bitnami,bitnamilegacy,rancher}/nginx-ingress-controller"]
  charts: [kubernetes.github.io/ingress-nginx/ingress-nginx]
  source: GO-2026-4796
- modules: [github.com/cilium/cilium]
  git: [github.com/cilium/cilium]
  images: ["**/cilium/{cilium,operator,operator-*,hubble-relay,clustermesh-apiserver,charts/cilium}", helm.cilium.io/cilium]
  source: GO-2026-5914
- modules: [github.com/projectcalico/calico, github.com/projectcalico/calicoctl]
  git: [github.com/projectcalico/calico]
  images: ["**/calico/{node,cni,kube-controllers,typha,apiserver,ctl}", "docs.tigera.io/calico/charts/tigera-operator"]
  source: GO-2026-5891
- modules: [github.com/flannel-io/flannel]
  git: [github.com/flannel-io/flannel]
  images: ["**/{flannel,flannel-io,coreos}/flannel"]
  source: GO-2026-4894
- modules: [antrea.io/antrea]
  git: [github.com/antrea-io/antrea]
  images: ["**/antrea/antrea-{agent,controller}-ubuntu"]
  source: GO-2026-5579
- modules: [github.com/cloudnativelabs/kube-router]
  majorInPath: true
  git: [github.com/cloudnativelabs/kube-router]
  images: ["**/cloudnativelabs/kube-router"]
  source: GO-2026-5653
- modules: [istio.io/istio]
  git: [github.com/istio/istio]
  images: ["**/{istio,istio-release,istio/release}/{pilot,install-cni,operator}", "**/istio*/**/istiod"]
  source: GO-2026-5363
- modules: [github.com/envoyproxy/gateway]
  git: [github.com/envoyproxy/gateway]
  images: ["**/envoyproxy/gateway{,-helm}"]
  source: GO-2026-6011
- modules: [github.com/traefik/traefik]
  majorInPath: true
  git: [github.com/traefik/traefik]
  images: ["**/{library,traefik}/traefik", "**/rancher/mirrored-library-traefik"]
  charts: ["{traefik.github.io/charts,helm.traefik.io/traefik}/traefik"]
  source: GO-2026-6211
- modules: [github.com/caddyserver/caddy]
  majorInPath: true
  git: [github.com/caddyserver/caddy]
  images: ["**/library/caddy"]
  source: GO-2026-5743
- modules: [github.com/oauth2-proxy/oauth2-proxy]
  majorInPath: true
  git: [github.com/oauth2-proxy/oauth2-proxy]
  images: ["**/oauth2-proxy/oauth2-proxy"]
  charts: [oauth2-proxy.github.io/manifests/oauth2-proxy]
  source: GO-2026-5559
- modules: [tailscale.com]
  git: [github.com/tailscale/tailscale]
  images: ["**/tailscale/{tailscale,k8s-operator}"]
  source: GO-2023-1671

# Delivery, policy and secrets
- modules: [helm.sh/helm]
  majorInPath: true
  git: [github.com/helm/helm, github.com/kubernetes/helm]
  images: ["**/alpine/helm"]
  source: GO-2026-5666
- modules: [github.com/cert-manager/cert-manager]
  git: [github.com/cert-manager/cert-manager, github.com/jetstack/cert-manager]
  images: ["**/cert-manager-{controller,cainjector,webhook,acmesolver,startupapicheck}", "**/{charts.jetstack.io,jetstack/charts}/cert-manager"]
  source: GO-2026-4399
- modules: [github.com/argoproj/argo-cd]
  majorInPath: true
  git: [github.com/argoproj/argo-cd]
  images: ["**/argoproj/argocd"]
  charts: [argoproj.github.io/argo-helm/argo-cd]
  source: GO-2026-5618
- modules: [github.com/argoproj/argo-workflows]
  majorInPath: true
  git: [github.com/argoproj/argo-workflows]
  images: ["**/argoproj/{workflow-controller,argocli,argoexec}"]
  charts: [argoproj.github.io/argo-helm/argo-workflows]
  source: GO-2026-6223
- modules: [github.com/fluxcd/flux2]
  git: [github.com/fluxcd/flux2]
  images: ["**/fluxcd/flux-cli"]
  source: GO-2022-0960
- modules: [github.com/crossplane/crossplane]
  majorInPath: true
  git: [github.com/crossplane/crossplane]
  images: ["**/crossplane/crossplane", charts.crossplane.io/stable/crossplane]
  source: GO-2026-5709
- modules: [github.com/kedacore/keda]
  majorInPath: true
  git: [github.com/kedacore/keda]
  images: ["**/kedacore/keda{,-metrics-apiserver,-admission-webhooks}"]
  charts: [kedacore.github.io/charts/keda]
  source: GO-2026-5940
- modules: [github.com/kyverno/kyverno]
  git: [github.com/kyverno/kyverno]
  images: ["**/kyverno/{kyverno,kyvernopre,kyverno-cli,background-controller,cleanup-controller,reports-controller}"]
  charts: [kyverno.github.io/kyverno/kyverno]
  source: GO-2026-5621
- modules: [github.com/open-policy-agent/opa]
  git: [github.com/open-policy-agent/opa]
  images: ["**/openpolicyagent/opa"]
  source: GO-2025-3660
- modules: [github.com/external-secrets/external-secrets]
  git: [github.com/external-secrets/external-secrets]
  images: ["**/external-secrets/external-secrets"]
  charts: [charts.external-secrets.io/external-secrets]
  source: GO-2026-5723
- modules: [github.com/hashicorp/vault]
  git: [github.com/hashicorp/vault]
  images: ["**/{hashicorp,library}/vault"]
  charts: [helm.releases.hashicorp.com/vault]
  source: GO-2026-5487
- modules: [github.com/hashicorp/consul]
  git: [github.com/hashicorp/consul]
  images: ["**/{hashicorp,library}/consul"]
  charts: [helm.releases.hashicorp.com/consul]
  source: GO-2026-4690
- modules: [github.com/openbao/openbao]
  git: [github.com/openbao/openbao]
  images: ["**/openbao/openbao"]
  source: GO-2026-5674
- modules: [go.mozilla.org/sops]
  git: [github.com/getsops/sops, github.com/mozilla/sops]
  source: GO-2022-0410
- modules: [github.com/aquasecurity/trivy]
  git: [github.com/aquasecurity/trivy]
  images: ["**/{aquasec,aquasecurity}/trivy"]
  source: GO-2026-5983

# Servers
- modules: [github.com/goharbor/harbor]
  git: [github.com/goharbor/harbor]
  images: ["**/goharbor/harbor-{core,jobservice,registryctl,portal}"]
  charts: [helm.goharbor.io/harbor]
  source: GO-2026-4876
- modules: [code.gitea.io/gitea, gitea.dev, github.com/go-gitea/gitea]
  git: [github.com/go-gitea/gitea]
  images: ["**/{gitea,docker.gitea.com}/gitea"]
  source: GO-2026-6081
- modules: [github.com/nats-io/nats-server]
  majorInPath: true
  git: [github.com/nats-io/nats-server]
  images: ["**/library/nats"]
  source: GO-2026-4841
- modules: [github.com/grafana/grafana]
  git: [github.com/grafana/grafana]
  images: ["**/grafana/grafana{,-oss,-enterprise}"]
  charts: [grafana.github.io/helm-charts/grafana]
  source: GO-2026-5708
- modules: [github.com/grafana/loki]
  majorInPath: true
  git: [github.com/grafana/loki]
  images: ["**/grafana/loki"]
  source: GO-2026-5115
- modules: [github.com/prometheus/alertmanager]
  git: [github.com/prometheus/alertmanager]
  images: ["**/{prom,prometheus}/alertmanager"]
  source: GO-2023-2020

# Numbered apart from their modules: Prometheus 3.11.3 is 0.311.3, Linkerd's releases have
# words, and Moby's module began again at 2.
- git: [github.com/prometheus/prometheus]
  source: GO-2026-5710
- git: [github.com/linkerd/linkerd2]
  source: GO-2024-2984
- git: [github.com/moby/moby]
  source: GO-2026-5746
