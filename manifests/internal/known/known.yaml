# Components that projects pin by a name alone. An entry has the names that variables use,
# the first being the one for titles, and a git repository whose tags are its versions, an
# image, or both. tagPrefix is what those tags have before the version, and downloads are the
# starts of URLs that go on with one. twoNumbers says that a version such as 1.7 is a
# whole release, and no line. The source is that of the repository and its tags, or
# else of the image. aqua-registry is aquaproj/aqua-registry at 4d86e12d6f.
components:
  # Container runtimes and node tools
  - {names: [containerd], git: github.com/containerd/containerd, source: "aqua-registry pkgs/containerd/containerd/pkg.yaml"}
  - {names: [runc], git: github.com/opencontainers/runc, source: "aqua-registry pkgs/opencontainers/runc/pkg.yaml"}
  - {names: [crun], git: github.com/containers/crun, twoNumbers: true, source: "aqua-registry pkgs/containers/crun/pkg.yaml"}
  - {names: [cri-o, crio], git: github.com/cri-o/cri-o, source: "aqua-registry pkgs/cri-o/cri-o/pkg.yaml"}
  - {names: [crictl, cri-tools], git: github.com/kubernetes-sigs/cri-tools, source: "aqua-registry pkgs/kubernetes-sigs/cri-tools/crictl/pkg.yaml"}
  - {names: [nerdctl], git: github.com/containerd/nerdctl, source: "aqua-registry pkgs/containerd/nerdctl/pkg.yaml"}
  - {names: [cri-dockerd], git: github.com/Mirantis/cri-dockerd, source: "github.com/Mirantis/cri-dockerd/releases/download/v0.3.21"}
  - {names: [kata-containers], git: github.com/kata-containers/kata-containers, source: "github.com/kata-containers/kata-containers/releases/download/3.28.0"}
  - {names: [conmon], git: github.com/containers/conmon, source: "aqua-registry pkgs/containers/conmon/pkg.yaml"}
  - {names: [podman], git: github.com/podman-container-tools/podman, source: "github.com/podman-container-tools/podman/releases/tag/v6.0.0"}

  # Docker's engine and client share their numbers, and the client's tags have kept one form.
  - {names: [docker, docker-ce, docker-cli], git: github.com/docker/cli, source: "aqua-registry pkgs/docker/cli/pkg.yaml"}
  - {names: [buildkit, buildctl], git: github.com/moby/buildkit, source: "aqua-registry pkgs/moby/buildkit/pkg.yaml"}
  - {names: [buildx, docker-buildx], git: github.com/docker/buildx, source: "aqua-registry pkgs/docker/buildx/pkg.yaml"}
  - {names: [docker-compose], git: github.com/docker/compose, source: "aqua-registry pkgs/docker/compose/pkg.yaml"}
  - {names: [stargz-snapshotter], git: github.com/containerd/stargz-snapshotter, source: "aqua-registry pkgs/containerd/stargz-snapshotter/pkg.yaml"}
  - {names: [rootlesskit], git: github.com/rootless-containers/rootlesskit, source: "aqua-registry pkgs/rootless-containers/rootlesskit/pkg.yaml"}
  - {names: [slirp4netns], git: github.com/rootless-containers/slirp4netns, source: "aqua-registry pkgs/rootless-containers/slirp4netns/pkg.yaml"}
  - {names: [fuse-overlayfs], git: github.com/containers/fuse-overlayfs, twoNumbers: true, source: "aqua-registry pkgs/containers/fuse-overlayfs/pkg.yaml"}
  - {names: [firecracker], git: github.com/firecracker-microvm/firecracker, source: "aqua-registry pkgs/firecracker-microvm/firecracker/pkg.yaml"}
  - {names: [nvidia-container-toolkit], git: github.com/NVIDIA/nvidia-container-toolkit, source: "github.com/NVIDIA/nvidia-container-toolkit/releases/tag/v1.17.8"}
  - {names: [node-problem-detector], git: github.com/kubernetes/node-problem-detector, source: "aqua-registry pkgs/kubernetes/node-problem-detector/pkg.yaml"}
  - {names: [tini], git: github.com/krallin/tini, source: "aqua-registry pkgs/krallin/tini/pkg.yaml"}

  # Kubernetes and its distributions
  - {names: [kubernetes, k8s, kube, kubelet, kubeadm], git: github.com/kubernetes/kubernetes, downloads: [dl.k8s.io/release/, dl.k8s.io/, storage.googleapis.com/kubernetes-release/release/], source: "aqua-registry pkgs/kubernetes/kubernetes/kubectl/pkg.yaml"}
  - {names: [kubectl], git: github.com/kubernetes/kubernetes, isApart: true, source: "aqua-registry pkgs/kubernetes/kubernetes/kubectl/pkg.yaml"}
  - {names: [etcd, etcdctl], git: github.com/etcd-io/etcd, image: registry.k8s.io/etcd, downloads: [storage.googleapis.com/etcd/], source: "aqua-registry pkgs/etcd-io/etcd/pkg.yaml"}
  - {names: [coredns], git: github.com/coredns/coredns, image: registry.k8s.io/coredns/coredns, source: "github.com/coredns/coredns/releases/tag/v1.14.2"}
  - {names: [k3s], git: github.com/k3s-io/k3s, source: "aqua-registry pkgs/k3s-io/k3s/pkg.yaml"}
  - {names: [rke2], git: github.com/rancher/rke2, source: "github.com/rancher/rke2/releases/tag/v1.31.4+rke2r1"}
  - {names: [k0s], git: github.com/k0sproject/k0s, source: "aqua-registry pkgs/k0sproject/k0s/pkg.yaml"}
  - {names: [k0sctl], git: github.com/k0sproject/k0sctl, source: "aqua-registry pkgs/k0sproject/k0sctl/pkg.yaml"}
  - {names: [talos, talosctl], git: github.com/siderolabs/talos, source: "aqua-registry pkgs/siderolabs/talos/pkg.yaml"}
  - {names: [kind], git: github.com/kubernetes-sigs/kind, downloads: [kind.sigs.k8s.io/dl/], source: "aqua-registry pkgs/kubernetes-sigs/kind/pkg.yaml"}
  - {names: [minikube], git: github.com/kubernetes/minikube, downloads: [storage.googleapis.com/minikube/releases/], source: "aqua-registry pkgs/kubernetes/minikube/pkg.yaml"}
  - {names: [k3d], git: github.com/k3d-io/k3d, source: "aqua-registry pkgs/k3d-io/k3d/pkg.yaml"}
  - {names: [kops], git: github.com/kubernetes/kops, source: "aqua-registry pkgs/kubernetes/kops/pkg.yaml"}
  - {names: [eksctl], git: github.com/eksctl-io/eksctl, source: "aqua-registry pkgs/eksctl-io/eksctl/pkg.yaml"}
  - {names: [cluster-api, clusterctl], git: github.com/kubernetes-sigs/cluster-api, source: "aqua-registry pkgs/kubernetes-sigs/cluster-api/pkg.yaml"}
  - {names: [vcluster], git: github.com/loft-sh/vcluster, source: "aqua-registry pkgs/loft-sh/vcluster/pkg.yaml"}

  # Networks and service meshes
  - {names: [cni-plugins, cni, kubernetes-cni], git: github.com/containernetworking/plugins, source: "github.com/containernetworking/plugins/releases/download/v1.6.2"}
  - {names: [calico, calicoctl], git: github.com/projectcalico/calico, source: "aqua-registry pkgs/projectcalico/calico/calicoctl/pkg.yaml"}
  - {names: [cilium], git: github.com/cilium/cilium, image: quay.io/cilium/cilium, source: "github.com/cilium/cilium/releases/tag/v1.18.2"}
  - {names: [cilium-cli], git: github.com/cilium/cilium-cli, source: "aqua-registry pkgs/cilium/cilium-cli/pkg.yaml"}
  - {names: [flannel], git: github.com/flannel-io/flannel, source: "sysoperator/kubernetes-formula pillar/flannel.sls"}
  - {names: [multus, multus-cni], git: github.com/k8snetworkplumbingwg/multus-cni, source: "github.com/k8snetworkplumbingwg/multus-cni/releases/tag/v4.3.0"}
  - {names: [kube-ovn], git: github.com/kubeovn/kube-ovn, source: "github.com/kubeovn/kube-ovn/releases/tag/v1.15.0"}
  - {names: [kube-router], git: github.com/cloudnativelabs/kube-router, source: "github.com/cloudnativelabs/kube-router/releases/tag/v2.8.0"}
  - {names: [antrea], git: github.com/antrea-io/antrea, source: "github.com/antrea-io/antrea/releases/download/v2.2.0"}
  - {names: [metallb], git: github.com/metallb/metallb, source: "raw.githubusercontent.com/metallb/metallb/v0.14.9"}
  - {names: [kube-vip], git: github.com/kube-vip/kube-vip, image: ghcr.io/kube-vip/kube-vip, source: "github.com/kube-vip/kube-vip/releases/tag/v1.0.0"}
  - {names: [gateway-api], git: github.com/kubernetes-sigs/gateway-api, source: "github.com/kubernetes-sigs/gateway-api/releases/download/v1.3.0"}
  - {names: [ingress-nginx], git: github.com/kubernetes/ingress-nginx, tagPrefix: controller-, source: "raw.githubusercontent.com/kubernetes/ingress-nginx/controller-v1.11.3"}
  - {names: [traefik], git: github.com/traefik/traefik, image: docker.io/library/traefik, source: "github.com/traefik/traefik/releases/download/v3.5.2"}
  - {names: [envoy], git: github.com/envoyproxy/envoy, source: "github.com/envoyproxy/envoy/releases/download/v1.34.1"}
  - {names: [envoy-gateway, egctl], git: github.com/envoyproxy/gateway, source: "aqua-registry pkgs/envoyproxy/gateway/egctl/pkg.yaml"}
  - {names: [external-dns], git: github.com/kubernetes-sigs/external-dns, source: "github.com/kubernetes-sigs/external-dns/releases/tag/v0.20.0"}
  - {names: [istio, istioctl], git: github.com/istio/istio, source: "aqua-registry pkgs/istio/istio/istioctl/pkg.yaml"}
  - {names: [linkerd, linkerd2], git: github.com/linkerd/linkerd2, tagPrefix: edge-, source: "aqua-registry pkgs/linkerd/linkerd2/pkg.yaml"}
  - {names: [tailscale], git: github.com/tailscale/tailscale, source: "aqua-registry pkgs/tailscale/tailscale/pkg.yaml"}
  - {names: [cloudflared], git: github.com/cloudflare/cloudflared, source: "aqua-registry pkgs/cloudflare/cloudflared/pkg.yaml"}

  # Storage and backup
  - {names: [rook], git: github.com/rook/rook, source: "github.com/rook/rook/releases/tag/v1.17.0"}
  - {names: [longhorn], git: github.com/longhorn/longhorn, source: "github.com/longhorn/longhorn/releases/tag/v1.10.0"}
  - {names: [ceph-csi, cephcsi], git: github.com/ceph/ceph-csi, source: "github.com/ceph/ceph-csi/releases/tag/v3.10.0"}
  - {names: [local-path-provisioner], git: github.com/rancher/local-path-provisioner, source: "raw.githubusercontent.com/rancher/local-path-provisioner/v0.0.31"}
  - {names: [external-snapshotter], git: github.com/kubernetes-csi/external-snapshotter, source: "raw.githubusercontent.com/kubernetes-csi/external-snapshotter/v8.2.0"}
  - {names: [velero], git: github.com/velero-io/velero, source: "aqua-registry pkgs/velero-io/velero/pkg.yaml"}
  - {names: [restic], git: github.com/restic/restic, source: "aqua-registry pkgs/restic/restic/pkg.yaml"}
  - {names: [rclone], git: github.com/rclone/rclone, source: "aqua-registry pkgs/rclone/rclone/pkg.yaml"}

  # GitOps and cluster tools
  - {names: [argocd, argo-cd], git: github.com/argoproj/argo-cd, source: "aqua-registry pkgs/argoproj/argo-cd/pkg.yaml"}
  - {names: [argo-workflows], git: github.com/argoproj/argo-workflows, source: "aqua-registry pkgs/argoproj/argo-workflows/pkg.yaml"}
  - {names: [argo-rollouts], git: github.com/argoproj/argo-rollouts, source: "aqua-registry pkgs/argoproj/argo-rollouts/pkg.yaml"}
  - {names: [flux, flux2, fluxcd], git: github.com/fluxcd/flux2, source: "aqua-registry pkgs/fluxcd/flux2/pkg.yaml"}
  - {names: [helm], git: github.com/helm/helm, downloads: [get.helm.sh/helm-], source: "aqua-registry pkgs/helm/helm/pkg.yaml"}
  - {names: [helmfile], git: github.com/helmfile/helmfile, source: "aqua-registry pkgs/helmfile/helmfile/pkg.yaml"}
  - {names: [kustomize], git: github.com/kubernetes-sigs/kustomize, tagPrefix: kustomize/, source: "aqua-registry pkgs/kubernetes-sigs/kustomize/pkg.yaml"}
  - {names: [cert-manager], git: github.com/cert-manager/cert-manager, source: "aqua-registry pkgs/cert-manager/cert-manager/cmctl/pkg.yaml"}
  - {names: [sealed-secrets, kubeseal], git: github.com/bitnami/sealed-secrets, source: "aqua-registry pkgs/bitnami/sealed-secrets/pkg.yaml"}
  - {names: [external-secrets], git: github.com/external-secrets/external-secrets, source: "github.com/external-secrets/external-secrets/releases/download/v1.0.0"}
  - {names: [kyverno], git: github.com/kyverno/kyverno, source: "aqua-registry pkgs/kyverno/kyverno/pkg.yaml"}
  - {names: [opa], git: github.com/open-policy-agent/opa, source: "aqua-registry pkgs/open-policy-agent/opa/pkg.yaml"}
  - {names: [crossplane], git: github.com/crossplane/crossplane, source: "aqua-registry pkgs/crossplane/crossplane/pkg.yaml"}
  - {names: [kubevirt, virtctl], git: github.com/kubevirt/kubevirt, source: "aqua-registry pkgs/kubevirt/kubevirt/virtctl/pkg.yaml"}
  - {names: [keda], git: github.com/kedacore/keda, source: "github.com/kedacore/keda/releases/download/v2.17.2"}
  - {names: [cluster-autoscaler], git: github.com/kubernetes/autoscaler, tagPrefix: cluster-autoscaler-, source: "github.com/kubernetes/autoscaler/releases/tag/cluster-autoscaler-1.33.0"}
  - {names: [kured], git: github.com/kubereboot/kured, source: "github.com/kubereboot/kured/releases/download/1.21.0"}
  - {names: [sops], git: github.com/getsops/sops, source: "aqua-registry pkgs/getsops/sops/pkg.yaml"}
  - {names: [k9s], git: github.com/derailed/k9s, source: "aqua-registry pkgs/derailed/k9s/pkg.yaml"}
  - {names: [sonobuoy], git: github.com/vmware-tanzu/sonobuoy, source: "github.com/vmware-tanzu/sonobuoy/releases/download/v0.55.1"}
  - {names: [ytt], git: github.com/carvel-dev/ytt, source: "aqua-registry pkgs/carvel-dev/ytt/pkg.yaml"}
  - {names: [skaffold], git: github.com/GoogleContainerTools/skaffold, source: "aqua-registry pkgs/GoogleContainerTools/skaffold/pkg.yaml"}

  # Monitoring
  - {names: [metrics-server], git: github.com/kubernetes-sigs/metrics-server, image: registry.k8s.io/metrics-server/metrics-server, source: "github.com/kubernetes-sigs/metrics-server/releases/download/v0.8.0"}
  - {names: [prometheus, promtool], git: github.com/prometheus/prometheus, image: quay.io/prometheus/prometheus, source: "aqua-registry pkgs/prometheus/prometheus/pkg.yaml"}
  - {names: [alertmanager], git: github.com/prometheus/alertmanager, image: quay.io/prometheus/alertmanager, source: "aqua-registry pkgs/prometheus/alertmanager/pkg.yaml"}
  - {names: [node-exporter], git: github.com/prometheus/node_exporter, image: quay.io/prometheus/node-exporter, source: "github.com/prometheus/node_exporter/releases/download/v1.8.2"}
  - {names: [prometheus-operator], git: github.com/prometheus-operator/prometheus-operator, image: quay.io/prometheus-operator/prometheus-operator, source: "github.com/prometheus-operator/prometheus-operator/releases/download/v0.85.0"}
  - {names: [kube-state-metrics], git: github.com/kubernetes/kube-state-metrics, image: registry.k8s.io/kube-state-metrics/kube-state-metrics, source: "github.com/kubernetes/kube-state-metrics/releases/tag/v2.14.0"}
  - {names: [grafana], git: github.com/grafana/grafana, image: docker.io/grafana/grafana, source: "github.com/grafana/grafana/releases/tag/v12.3.3"}
  - {names: [loki], git: github.com/grafana/loki, image: docker.io/grafana/loki, source: "aqua-registry pkgs/grafana/loki/logcli/pkg.yaml"}
  - {names: [thanos], git: github.com/thanos-io/thanos, image: quay.io/thanos/thanos, source: "aqua-registry pkgs/thanos-io/thanos/pkg.yaml"}

  # Infrastructure tools
  - {names: [terraform], git: github.com/hashicorp/terraform, downloads: [releases.hashicorp.com/terraform/], source: "aqua-registry pkgs/hashicorp/terraform/pkg.yaml"}
  - {names: [opentofu, tofu], git: github.com/opentofu/opentofu, source: "aqua-registry pkgs/opentofu/opentofu/pkg.yaml"}
  - {names: [terragrunt], git: github.com/gruntwork-io/terragrunt, source: "aqua-registry pkgs/gruntwork-io/terragrunt/pkg.yaml"}
  - {names: [packer], git: github.com/hashicorp/packer, downloads: [releases.hashicorp.com/packer/], source: "aqua-registry pkgs/hashicorp/packer/pkg.yaml"}
  - {names: [vault], git: github.com/hashicorp/vault, downloads: [releases.hashicorp.com/vault/], source: "aqua-registry pkgs/hashicorp/vault/pkg.yaml"}
  - {names: [consul], git: github.com/hashicorp/consul, downloads: [releases.hashicorp.com/consul/], source: "aqua-registry pkgs/hashicorp/consul/pkg.yaml"}
  - {names: [nomad], git: github.com/hashicorp/nomad, downloads: [releases.hashicorp.com/nomad/], source: "aqua-registry pkgs/hashicorp/nomad/pkg.yaml"}
  - {names: [tflint], git: github.com/terraform-linters/tflint, source: "aqua-registry pkgs/terraform-linters/tflint/pkg.yaml"}
  - {names: [terraform-docs], git: github.com/terraform-docs/terraform-docs, source: "aqua-registry pkgs/terraform-docs/terraform-docs/pkg.yaml"}

  # Tools that builds download
  - {names: [yq], git: github.com/mikefarah/yq, source: "aqua-registry pkgs/mikefarah/yq/pkg.yaml"}
  - {names: [jq], git: github.com/jqlang/jq, tagPrefix: jq-, twoNumbers: true, source: "aqua-registry pkgs/jqlang/jq/pkg.yaml"}
  - {names: [golangci-lint, golangci], git: github.com/golangci/golangci-lint, source: "aqua-registry pkgs/golangci/golangci-lint/pkg.yaml"}
  - {names: [goreleaser], git: github.com/goreleaser/goreleaser, source: "aqua-registry pkgs/goreleaser/goreleaser/pkg.yaml"}
  - {names: [ko], git: github.com/ko-build/ko, source: "aqua-registry pkgs/ko-build/ko/pkg.yaml"}
  - {names: [cosign], git: github.com/sigstore/cosign, source: "aqua-registry pkgs/sigstore/cosign/pkg.yaml"}
  - {names: [syft], git: github.com/anchore/syft, source: "aqua-registry pkgs/anchore/syft/pkg.yaml"}
  - {names: [grype], git: github.com/anchore/grype, source: "aqua-registry pkgs/anchore/grype/pkg.yaml"}
  - {names: [trivy], git: github.com/aquasecurity/trivy, source: "aqua-registry pkgs/aquasecurity/trivy/pkg.yaml"}
  - {names: [crane], git: github.com/google/go-containerregistry, source: "aqua-registry pkgs/google/go-containerregistry/pkg.yaml"}
  - {names: [oras], git: github.com/oras-project/oras, source: "aqua-registry pkgs/oras-project/oras/pkg.yaml"}
  - {names: [shellcheck], git: github.com/koalaman/shellcheck, source: "aqua-registry pkgs/koalaman/shellcheck/pkg.yaml"}
  - {names: [shfmt], git: github.com/mvdan/sh, source: "aqua-registry pkgs/mvdan/sh/pkg.yaml"}
  - {names: [hadolint], git: github.com/hadolint/hadolint, source: "aqua-registry pkgs/hadolint/hadolint/pkg.yaml"}
  - {names: [kubebuilder], git: github.com/kubernetes-sigs/kubebuilder, source: "aqua-registry pkgs/kubernetes-sigs/kubebuilder/pkg.yaml"}
  - {names: [controller-gen, controller-tools], git: github.com/kubernetes-sigs/controller-tools, source: "aqua-registry pkgs/kubernetes-sigs/controller-tools/controller-gen/pkg.yaml"}
  - {names: [envtest-k8s], git: github.com/kubernetes-sigs/controller-tools, tagPrefix: envtest-, source: "github.com/kubernetes-sigs/controller-tools/releases/download/envtest-v1.36.2"}
  - {names: [operator-sdk], git: github.com/operator-framework/operator-sdk, source: "aqua-registry pkgs/operator-framework/operator-sdk/pkg.yaml"}
  - {names: [kubeconform], git: github.com/yannh/kubeconform, source: "aqua-registry pkgs/yannh/kubeconform/pkg.yaml"}
  - {names: [helm-docs], git: github.com/norwoodj/helm-docs, source: "aqua-registry pkgs/norwoodj/helm-docs/pkg.yaml"}
  - {names: [protoc], git: github.com/protocolbuffers/protobuf, twoNumbers: true, source: "aqua-registry pkgs/protocolbuffers/protobuf/protoc/pkg.yaml"}
  - {names: [buf], git: github.com/bufbuild/buf, source: "aqua-registry pkgs/bufbuild/buf/pkg.yaml"}
  - {names: [bazel], git: github.com/bazelbuild/bazel, source: "aqua-registry pkgs/bazelbuild/bazel/pkg.yaml"}
  - {names: [cfssl], git: github.com/cloudflare/cfssl, source: "aqua-registry pkgs/cloudflare/cfssl/cfssl/pkg.yaml"}
  - {names: [gomplate], git: github.com/hairyhenderson/gomplate, source: "aqua-registry pkgs/hairyhenderson/gomplate/pkg.yaml"}
  - {names: [hugo], git: github.com/gohugoio/hugo, source: "aqua-registry pkgs/gohugoio/hugo/pkg.yaml"}

  # Language toolchains. A bare "node" is left out: in a cluster it means a machine.
  - {names: [go, golang], git: github.com/golang/go, tagPrefix: go, image: docker.io/library/golang, downloads: [go.dev/dl/go, dl.google.com/go/go, golang.org/dl/go], source: "aqua-registry pkgs/golang/go/pkg.yaml"}
  - {names: [nodejs], git: github.com/nodejs/node, image: docker.io/library/node, downloads: [nodejs.org/dist/], source: "aqua-registry pkgs/nodejs/node/pkg.yaml"}
  - {names: [python], git: github.com/python/cpython, image: docker.io/library/python, source: "renovatebot/renovate lib/modules/manager/asdf/upgradeable-tooling.ts"}
  - {names: [rust], git: github.com/rust-lang/rust, image: docker.io/library/rust, source: "renovatebot/renovate lib/modules/manager/asdf/upgradeable-tooling.ts"}
  - {names: [uv], git: github.com/astral-sh/uv, source: "aqua-registry pkgs/astral-sh/uv/pkg.yaml"}

  # Images that have no releases of their own
  - {names: [alpine], image: docker.io/library/alpine, source: "docker-library/official-images library/alpine"}
  - {names: [busybox], image: docker.io/library/busybox, source: "docker-library/official-images library/busybox"}
  - {names: [debian], image: docker.io/library/debian, source: "docker-library/official-images library/debian"}
  - {names: [ubuntu], image: docker.io/library/ubuntu, source: "docker-library/official-images library/ubuntu"}
  - {names: [nginx], image: docker.io/library/nginx, source: "docker-library/official-images library/nginx"}
  - {names: [haproxy], image: docker.io/library/haproxy, source: "docker-library/official-images library/haproxy"}
  - {names: [httpd], image: docker.io/library/httpd, source: "docker-library/official-images library/httpd"}
  - {names: [redis], image: docker.io/library/redis, source: "docker-library/official-images library/redis"}
  - {names: [postgres, postgresql], image: docker.io/library/postgres, source: "docker-library/official-images library/postgres"}
  - {names: [mysql], image: docker.io/library/mysql, source: "docker-library/official-images library/mysql"}
  - {names: [mariadb], image: docker.io/library/mariadb, source: "docker-library/official-images library/mariadb"}
  - {names: [mongo, mongodb], image: docker.io/library/mongo, source: "docker-library/official-images library/mongo"}
  - {names: [memcached], image: docker.io/library/memcached, source: "docker-library/official-images library/memcached"}
  - {names: [rabbitmq], image: docker.io/library/rabbitmq, source: "docker-library/official-images library/rabbitmq"}
  - {names: [pause], image: registry.k8s.io/pause, source: "kubernetes/kubernetes build/dependencies.yaml"}

# Fields of custom resources that stand for an operator's default image.
operators:
  - {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch, image: docker.elastic.co/elasticsearch/elasticsearch, source: &eck "elastic/cloud-on-k8s pkg/controller/common/container/container.go"}
  - {group: kibana.k8s.elastic.co, kind: Kibana, image: docker.elastic.co/kibana/kibana, source: *eck}
  - {group: apm.k8s.elastic.co, kind: ApmServer, image: docker.elastic.co/apm/apm-server, source: *eck}
  - {group: logstash.k8s.elastic.co, kind: Logstash, image: docker.elastic.co/logstash/logstash, source: *eck}
  - {group: monitoring.coreos.com, kind: Prometheus, image: quay.io/prometheus/prometheus, source: &po "prometheus-operator/prometheus-operator pkg/operator/defaults.go"}
  - {group: monitoring.coreos.com, kind: PrometheusAgent, image: quay.io/prometheus/prometheus, source: *po}
  - {group: monitoring.coreos.com, kind: Alertmanager, image: quay.io/prometheus/alertmanager, source: *po}
  - {group: monitoring.coreos.com, kind: ThanosRuler, image: quay.io/thanos/thanos, source: *po}
  - {group: grafana.integreatly.org, kind: Grafana, image: docker.io/grafana/grafana, source: "grafana/grafana-operator controllers/config/operator_constants.go"}

# Installs whose images, CRDs and roles belong together, by what their header says.
generators:
  - {header: This manifest was generated by flux, command: flux install --export, source: "fluxcd/flux2 pkg/manifestgen/manifest.go"}
