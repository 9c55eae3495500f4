# What bumper knows about particular projects, in the form of .bumper.yaml. An entry of the user's
# overrides these key by key. Later entries win. An entry with no kind is for images and releases;
# a chart that is numbered as its project is has an entry of its own.
components:
  # Frozen registries and moved repositories. Moves chain.

  - match: ["gcr.io/google_containers/**", "gcr.io/google-containers/**", "k8s.gcr.io/**"]
    movedTo: registry.k8s.io/*
    source: Kubernetes blog, 2023-03-10, "k8s.gcr.io Redirect to registry.k8s.io"; kubernetes/k8s.io, k8s.gcr.io/Vanity-Domain-Flip.md
  - match: registry.k8s.io/coredns
    movedTo: registry.k8s.io/coredns/coredns
    source: kubernetes/k8s.io, registry.k8s.io/images/k8s-staging-coredns/images.yaml
  - match: registry.k8s.io/{cluster-autoscaler,addon-resizer}
    movedTo: registry.k8s.io/autoscaling/*
    source: kubernetes/autoscaler, cluster-autoscaler/charts/cluster-autoscaler/values.yaml; kubernetes-sigs/metrics-server, manifests/components/autoscale/patch.yaml
  - match: registry.k8s.io/k8s-dns-{kube-dns,dnsmasq-nanny,sidecar,node-cache}*
    movedTo: registry.k8s.io/dns/*
    source: kubernetes/dns, README.md, "Release process"
  - match: registry.k8s.io/kube-addon-manager{,-*}
    movedTo: registry.k8s.io/addon-manager/*
    source: kubernetes/k8s.io, registry.k8s.io/images/k8s-staging-addon-manager/images.yaml
  - match: registry.k8s.io/node-problem-detector
    movedTo: registry.k8s.io/node-problem-detector/*
    source: kubernetes/node-problem-detector, deployment/node-problem-detector.yaml
  - match: registry.k8s.io/metrics-server{,-*}
    movedTo: registry.k8s.io/metrics-server/metrics-server
    source: kubernetes-sigs/metrics-server, manifests/components/release/kustomization.yaml
  - match: registry.k8s.io/cluster-proportional-autoscaler{,-*}
    movedTo: registry.k8s.io/cpa/cluster-proportional-autoscaler
    source: kubernetes-sigs/cluster-proportional-autoscaler, RELEASE.md
  - match: registry.k8s.io/ip-masq-agent{,-*}
    movedTo: registry.k8s.io/networking/*
    source: kubernetes-sigs/ip-masq-agent, RELEASE.md
  - match: gcr.io/kubebuilder/kube-rbac-proxy
    movedTo: quay.io/brancz/kube-rbac-proxy
    source: https://github.com/kube-rbac-proxy/kube-rbac-proxy/issues/280; https://github.com/mercari/spanner-autoscaler/issues/212
  - match: docker.io/bitnami/*
    archivedAt: docker.io/bitnamilegacy/*
    source: https://github.com/bitnami/containers/issues/83267, as the READMEs of charts that used these images quote it

  # Kubernetes, its distributions, and what is tied to its version.

  - match: cluster-autoscaler
    followsKubernetes: true
    kubernetesLines: {"1.7": "0.6", "1.8": "1.0", "1.9": "1.1", "1.10": "1.2", "1.11": "1.3"}
    releaseNotes: {repository: kubernetes/autoscaler, tagPrefix: cluster-autoscaler-}
    source: kubernetes/autoscaler, cluster-autoscaler/README.md, "Releases"
  - match:
      - "{kube-proxy,hyperkube}"
      - registry.k8s.io/{cloud-controller-manager,conformance}
    followsKubernetes: true
    releaseNotes: &kubernetes-notes {repository: kubernetes/kubernetes}
    source: https://kubernetes.io/releases/version-skew-policy/; kubernetes/kubernetes, the README.md of test/conformance/image and cluster/images/hyperkube
  - &kubernetes
    match: ["kube-{apiserver,controller-manager,scheduler}", kubelet, github.com/kubernetes/kubernetes]
    name: kubernetes
    followsKubernetes: true
    isKubernetes: true
    step: minor
    caution: >-
      This upgrades the cluster. Check that nothing uses an API that the new version removes, upgrade the control plane
      first, and drain each node before its turn. A cluster cannot be downgraded.
    cautionLevel: minor
    lockstep: true
    releaseNotes: *kubernetes-notes
    source: &skew https://kubernetes.io/releases/version-skew-policy/
  - match: ["kube-{apiserver,controller-manager,scheduler}", kubelet, github.com/kubernetes/kubernetes, "registry.k8s.io/kube-proxy{,-*}"]
    lockstep: true
    source: *skew
  - match: kubectl
    name: ""
    followsKubernetes: true
    isKubernetes: false
    step: ""
    caution: ""
    lockstep: false
    releaseNotes: *kubernetes-notes
    source: *skew
  - <<: *kubernetes
    match: ["**/rancher/k3s{,-upgrade}", github.com/k3s-io/k3s]
    name: k3s
    releaseNotes: {repository: k3s-io/k3s}
    source: k3s-io/docs, docs/upgrades/automated.md
  - <<: *kubernetes
    match: "**/rancher/rke2{,-upgrade,-runtime}"
    name: rke2
    releaseNotes: {repository: rancher/rke2}
    source: rancher/rke2-docs, docs/upgrades/manual.md and automated.md
  - <<: *kubernetes
    match: "**/k0sproject/k0s"
    name: k0s
    releaseNotes: {repository: k0sproject/k0s}
    source: k0sproject/k0s, docs/version-skew-policy.md
  - match: "**/provider-aws/cloud-controller-manager"
    followsKubernetes: true
    source: kubernetes/cloud-provider-aws, docs/RELEASE.md
  - match: azure-cloud-{controller,node}-manager
    followsKubernetes: true
    kubernetesLines: {"1.21": "1.0", "1.22": "1.1"}
    source: kubernetes-sigs/cloud-provider-azure, README.md, "Version matrix"
  - match: openstack-cloud-controller-manager
    followsKubernetes: true
    source: kubernetes/cloud-provider-openstack, docs/release-procedure.md

  # Projects whose upgrades go through each minor version.

  - &cilium
    match: "**/cilium/{cilium,operator,operator-*,hubble-relay,clustermesh-apiserver}"
    name: cilium
    step: minor
    lockstep: true
    releaseNotes: {repository: cilium/cilium}
    source: cilium/cilium, Documentation/operations/upgrade-warning.rst and install/kubernetes/Makefile.values
  - {<<: *cilium, kind: chart, match: cilium}
  # Without cert-manager-ctl, which the chart no longer has: it would hold the others back.
  - &cert-manager
    match: ["cert-manager-{controller,cainjector,webhook,acmesolver,startupapicheck}", "github.com/{cert-manager,jetstack}/cert-manager"]
    name: cert-manager
    step: minor
    lockstep: true
    releaseNotes: {repository: cert-manager/cert-manager}
    source: cert-manager/website, content/docs/installation/upgrade.md; cert-manager/cert-manager, deploy/charts/cert-manager/values.yaml
  - {<<: *cert-manager, kind: chart, match: cert-manager}
  - &istio
    match: ["**/{istio,istio-release,istio/release}/{pilot,proxyv2,install-cni,ztunnel,operator}", github.com/istio/istio]
    name: istio
    step: minor
    lockstep: true
    releaseNotes: {repository: istio/istio}
    source: istio/istio.io, content/en/docs/setup/upgrade/in-place/index.md; istio/istio, tools/docker.yaml
  - <<: *istio
    kind: chart
    match: ["**/{istio,@istio,istio/**,istio-release*/**}/{base,cni,gateway,ambient}", istiod, ztunnel]
  - &rook
    match: "**/rook/{ceph,rook}"
    name: rook-ceph
    step: minor
    lockstep: true
    releaseNotes: {repository: rook/rook}
    source: rook/rook, Documentation/Upgrade/rook-upgrade.md
  - {<<: *rook, kind: chart, match: "rook-ceph{,-cluster}"}
  - &longhorn
    match: ["longhorn-{manager,engine,ui,instance-manager,share-manager}", "**/longhornio/backing-image-manager", github.com/longhorn/longhorn]
    name: longhorn
    step: minor
    lockstep: true
    releaseNotes: {repository: longhorn/longhorn}
    source: longhorn/website, content/docs/1.13.0/deploy/upgrade/_index.md; longhorn/charts, charts/longhorn/values.yaml
  - {<<: *longhorn, kind: chart, match: longhorn}
  - match: ["**/{siderolabs,talos-systems}/{talos,installer}", "factory.talos.dev/*installer*/*"]
    name: talos
    step: minor
    lockstep: true
    releaseNotes: {repository: siderolabs/talos}
    source: siderolabs/talos, website/content/v1.11/talos-guides/upgrading-talos.md
  - &crossplane
    match: "**/crossplane/crossplane"
    step: minor
    source: crossplane/docs, content/v2.3/guides/upgrade-crossplane.md
  - {<<: *crossplane, kind: chart, match: crossplane}
  - &external-secrets
    match: "**/external-secrets/external-secrets"
    step: minor
    source: external-secrets/external-secrets, docs/introduction/stability-support.md
  - {<<: *external-secrets, kind: chart, match: external-secrets}
  - &authentik
    match: "**/{goauthentik,authentik}/{server,proxy,ldap,radius,rac,authentik}"
    name: authentik
    step: minor
    lockstep: true
    source: goauthentik/authentik, website/docs/install-config/upgrade.mdx
  - {<<: *authentik, kind: chart, match: authentik}
  - &percona
    match: percona-xtradb-cluster-operator
    step: minor
    source: percona/k8spxc-docs, docs/update-operator.md
  - {<<: *percona, kind: chart, match: pxc-operator}
  - match: "**/cloudnative-pg/cloudnative-pg"
    step: minor
    source: cloudnative-pg/cloudnative-pg, docs/src/installation_upgrade.md
  - match: ["github.com/knative/{serving,eventing}", "**/knative.dev/{serving,eventing}/**"]
    step: minor
    source: knative/docs, docs/install/upgrade/upgrade-installation.md
  - match: "**/kubevirt/{kubevirt,virt-operator}"
    step: minor
    source: kubevirt/user-guide, docs/cluster_admin/updating_and_deletion.md
  - match: "**/temporalio/{server,auto-setup,temporal}"
    step: minor
    source: temporalio/documentation, docs/production-deployment/self-hosted-guide/upgrade-server.mdx
  - match: "**/qdrant/qdrant"
    step: minor
    source: qdrant/skills, skills/qdrant-version-upgrade/SKILL.md
  - match: rabbitmq
    step: minor
    stops: ^(3\.\d+|4\.[2-9]|[5-9]\.\d+)$
    caution: Enable all of RabbitMQ's stable feature flags before the upgrade, or it may fail.
    cautionLevel: minor
    source: rabbitmq/rabbitmq-website, docs/upgrade.md
  - match: gitlab-{ce,ee}
    step: minor
    stops: ^(15\.(0|1|4|11)|16\.(0|1|2|3|7|11)|17\.(1|3|5|8|11)|(1[89]|[2-9]\d)\.(2|5|8|11))$
    caution: Let GitLab's background migrations finish before the next upgrade.
    cautionLevel: minor
    source: gitlabhq/gitlabhq, doc/update/upgrade_paths.md

  # Projects whose upgrades go through each major version.

  - match: [nextcloud, github.com/nextcloud/server]
    step: major
    source: nextcloud/documentation, admin_manual/maintenance/upgrade.rst
  - match: "**/gravitational/teleport{,-ent}{,-distroless}"
    step: major
    source: gravitational/teleport, docs/pages/includes/compatibility.mdx
  - match: "**/zammad/zammad"
    step: major
    source: zammad/zammad-documentation, install/update.rst
  - &elastic
    match:
      - "{docker.elastic.co/*,docker.io/{library,elastic,bitnami}}/{elasticsearch,kibana,logstash,apm-server,elastic-agent,{file,metric,heart,audit,packet}beat}"
    step: major
    lockstep: true
    source: https://elastic.co/guide/en/elastic-stack/8.7/installing-elastic-stack.html; elastic/elasticsearch, docs/reference/upgrade.asciidoc
  - {<<: *elastic, kind: chart, match: "**/helm.elastic.co/{elasticsearch,kibana,logstash,apm-server,filebeat,metricbeat}"}
  - match: "**/opensearchproject/opensearch{,-dashboards}"
    step: major
    lockstep: true
    source: opensearch-project/documentation-website, _migrate-or-upgrade/index.md and _install-and-configure/install-opensearch/docker.md

  # Stores whose data outlives the container.

  - match: etcd
    step: minor
    caution: >-
      Changing the image alone does not take etcd back across a minor version. Take a snapshot before an upgrade; to go
      back, restore one that the older version made, or follow etcd's downgrade procedure.
    cautionLevel: minor
    releaseNotes: {repository: etcd-io/etcd}
    source: https://etcd.io/docs/v3.6/upgrades/upgrading-etcd; https://etcd.io/docs/v3.7/downgrades/downgrade_3_7/
  - match: &postgres [postgres, postgresql, postgis]
    caution: >-
      A PostgreSQL major version cannot open another's data directory. The data needs a migration: pg_upgrade, or a dump
      and a restore.
    cautionLevel: major
    source: &pg PostgreSQL's manual, "Upgrading a PostgreSQL Cluster"
  - match: *postgres
    versions: "<10"
    majorParts: 2
    source: *pg
  - match: [mysql, mysql-server, percona-server]
    majorParts: 2
    step: major
    stops: ^(5\.\d|8|8\.[04]|9\.7)$
    caution: >-
      Another MySQL series needs a data migration, and an upgrade must not skip a long-term series. Back up first.
    cautionLevel: major
    source: https://dev.mysql.com/doc/refman/9.1/en/upgrade-paths.html; endoflife-date/endoflife.date, products/mysql.md
  - match: mariadb
    majorParts: 2
    caution: >-
      Another MariaDB major version needs a data migration, and downgrades are not supported. Back up first.
    cautionLevel: major
    source: https://mariadb.com/kb/en/downgrading-between-major-versions-of-mariadb
  - match: [mongo, mongodb, mongodb-community-server, percona-server-mongodb]
    majorParts: 2
    step: major
    stops: ^(\d+(\.0)?|[34]\.[246])$
    caution: >-
      MongoDB's data needs a migration through each release series in turn, with featureCompatibilityVersion set at
      every step. Back up first.
    cautionLevel: major
    source: https://mongodb.com/docs/v7.0/reference/command/setFeatureCompatibilityVersion; MongoDB's manual, "Upgrade Version Path"
  - match: [elasticsearch, elasticsearch-oss]
    caution: >-
      Elasticsearch reads only indices of its own major version and the one before, so the data may need a migration.
      Back up first.
    cautionLevel: major
    source: https://www.elastic.co/guide/en/elasticsearch/reference/master/reindex-upgrade.html

  # Numbers that do not mean what they seem to.

  - match: docker.io/library/ubuntu
    majorParts: 2
    tagPattern: ^(\d[02468]\.04|\D)
    source: endoflife-date/endoflife.date, products/ubuntu.md, where the April releases of even years have five years of support and the others nine months
  - match: ["**/{library,cimg,bitnami}/node", github.com/nodejs/node]
    versions: 4 || 6 || 8 || 10 || 12 || 14 || 16 || 18 || 20 || 22 || 24
    tagPattern: ^v?(\d*[02468]|2[79]|[3-9]\d)\b
    source: nodejs/Release, README.md and schedule.json, where up to 26 only the even majors have long-term support
  - match: "**/ceph/ceph"
    tagPattern: ^v?\d+(\.2\b|$)
    source: ceph/ceph, doc/releases/general.rst, where x.0 is for development, x.1 a release candidate and x.2 stable
  - match: ["mcr.microsoft.com/windows", "mcr.microsoft.com/windows/*"]
    majorParts: 3
    source: https://github.com/moby/moby/issues/39328, where a 10.0.17763 host refuses a 10.0.18362 image
  - match: addon-resizer
    level: minor
    releaseNotes: {repository: kubernetes/autoscaler, tagPrefix: addon-resizer-}
    source: kubernetes/autoscaler, addon-resizer/README.md, which recommends 1.8 although 2.3 exists

  # Images that ship together and are not meant to run at different versions.

  - match: k8s-dns-{kube-dns,dnsmasq-nanny,sidecar}
    name: kube-dns
    aliases: [dnsmasq, k8s-dns]
    lockstep: true
    releaseNotes: {repository: kubernetes/dns}
    source: kubernetes/dns, Makefile and README.md, "Release process"
  - match: "**/immich-app/immich-{server,machine-learning}"
    lockstep: true
    releaseNotes: {repository: immich-app/immich}
    source: immich-app/immich, docker/docker-compose.yml
  - match: "**/metallb/{controller,speaker}"
    name: metallb
    lockstep: true
    releaseNotes: {repository: metallb/metallb}
    source: metallb/metallb, charts/metallb/templates/controller.yaml and speaker.yaml
  - match: vpa-{admission-controller,recommender,updater}
    name: vertical-pod-autoscaler
    aliases: vpa
    lockstep: true
    releaseNotes: {repository: kubernetes/autoscaler, tagPrefix: vertical-pod-autoscaler-}
    source: kubernetes/autoscaler, vertical-pod-autoscaler/deploy
  - match: [prometheus-operator, prometheus-config-reloader, "**/prometheus-operator/admission-webhook"]
    name: prometheus-operator
    lockstep: true
    releaseNotes: {repository: prometheus-operator/prometheus-operator}
    source: prometheus-operator/prometheus-operator, example/rbac/prometheus-operator and example/admission-webhook
  - match: "**/kas-network-proxy/proxy-{agent,server}"
    name: konnectivity
    lockstep: true
    releaseNotes: {repository: kubernetes-sigs/apiserver-network-proxy}
    source: kubernetes-sigs/apiserver-network-proxy, RELEASE.md
  - match: "**/ingress-nginx/controller{,-chroot}"
    lockstep: true
    releaseNotes: {repository: kubernetes/ingress-nginx, tagPrefix: controller-}
    source: kubernetes/ingress-nginx, charts/ingress-nginx/values.yaml
  - match: amazon-k8s-cni{,-init}
    lockstep: true
    releaseNotes: {repository: aws/amazon-vpc-cni-k8s}
    source: aws/amazon-vpc-cni-k8s, config/master/aws-k8s-cni.yaml
  - match: weave-{kube,npc}
    lockstep: true
    releaseNotes: {repository: weaveworks/weave}
    source: weaveworks/weave, Makefile

  # Where the release notes are, for images that may not say so in a label.

  - match: "**/{calico,projectcalico-org}/{node,cni,typha,kube-controllers,ctl}"
    releaseNotes: {repository: projectcalico/calico}
    source: projectcalico/calico, charts/calico/values.yaml
  - match: k8s-dns-node-cache
    releaseNotes: {repository: kubernetes/dns}
    source: kubernetes/dns, README.md, "Release process"
  - match: coredns
    releaseNotes: {repository: coredns/coredns}
    source: the tags of coredns/coredns
  - match: metrics-server
    releaseNotes: {repository: kubernetes-sigs/metrics-server}
    source: the tags of kubernetes-sigs/metrics-server
  - match: kube-state-metrics
    releaseNotes: {repository: kubernetes/kube-state-metrics}
    source: the tags of kubernetes/kube-state-metrics
  - match: node-problem-detector
    releaseNotes: {repository: kubernetes/node-problem-detector}
    source: the tags of kubernetes/node-problem-detector
  - match: cluster-proportional-autoscaler
    releaseNotes: {repository: kubernetes-sigs/cluster-proportional-autoscaler}
    source: kubernetes-sigs/cluster-proportional-autoscaler, RELEASE.md
  - match: external-dns
    releaseNotes: {repository: kubernetes-sigs/external-dns}
    source: the tags of kubernetes-sigs/external-dns
  - match: [kubernetes-dashboard, docker.io/kubernetesui/dashboard]
    releaseNotes: {repository: kubernetes/dashboard}
    source: kubernetes/dashboard, aio/deploy/recommended.yaml at v2.7.0 and src/deploy/recommended at v1.10.1
  - match: heapster
    releaseNotes: {repository: kubernetes-retired/heapster}
    source: the tags of kubernetes-retired/heapster

  # Charts that others make of a project have their makers' numbers.

  - match: ["**/{bitnami,@bitnami,bitnamicharts,truecharts,charts.truecharts.org,oci.trueforge.org/*}/*"]
    kind: chart
    step: ""
    lockstep: false
    releaseNotes: {}
    source: bitnami/charts, bitnami/cert-manager/Chart.yaml, whose version 0.4.4 has the appVersion 1.7.0
