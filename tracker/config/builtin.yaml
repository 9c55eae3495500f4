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
  - match: ["gcr.io/istio-release/*", "registry.istio.io/release/*"]
    movedTo: docker.io/istio/*
    source: &istio-left https://github.com/istio/istio/issues/61467
  - match: https://istio-release.storage.googleapis.com/charts/*
    kind: chart
    movedTo: https://blob.istio.io/istio-release/charts/*
    source: *istio-left
  - {match: gcr.io/istio-release/charts/*, kind: chart, movedTo: ghcr.io/istio/release/charts/*, source: *istio-left}
  # The Image Factory's schematic with no extensions, which is Talos' own default.
  - match: ghcr.io/siderolabs/installer
    movedTo: factory.talos.dev/metal-installer/376567988ad370138ad8b2698212367b8edcb69b5fd68c80be1f2ec7d603b4ba
    source: &talos-installer https://github.com/siderolabs/talos/pull/13202; https://github.com/siderolabs/talos/pull/13353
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
      # Without the rest of a control plane it is a second scheduler, and upgrades no cluster.
      - kube-scheduler
      - registry.k8s.io/{cloud-controller-manager,conformance}
    versions: &numbered-as-kubernetes 1.x
    followsKubernetes: true
    releaseNotes: &kubernetes-notes {repository: kubernetes/kubernetes}
    source: https://kubernetes.io/releases/version-skew-policy/; kubernetes/kubernetes, the README.md of test/conformance/image and cluster/images/hyperkube
  - &kubernetes
    match: ["kube-{apiserver,controller-manager}", kubelet, github.com/kubernetes/kubernetes]
    versions: *numbered-as-kubernetes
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
    versions: *numbered-as-kubernetes
    lockstep: true
    source: *skew
  - match: "**/scheduler-plugins/{kube-scheduler,controller}"
    name: scheduler-plugins
    followsKubernetes: true
    lockstep: true
    releaseNotes: {repository: kubernetes-sigs/scheduler-plugins}
    source: &plugins kubernetes-sigs/scheduler-plugins, README.md, "Compatibility Matrix"
  - {match: scheduler-plugins, kind: chart, followsKubernetes: true, source: *plugins}
  - match: ["**/alpine/k8s", k8s-kubectl, kubectl-kustomize]
    followsKubernetes: true
    source: the READMEs of alpine-docker/k8s, lachie83/k8s-kubectl and line/kubectl-kustomize, whose tags begin with their kubectl's version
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
  - match: ["{cinder,manila}-csi-plugin", "**/provider-os/*"]
    followsKubernetes: true
    source: kubernetes/cloud-provider-openstack, docs/release-procedure.md and docs/cinder-csi-plugin/using-cinder-csi-plugin.md
  - match: cloud-provider-vsphere
    followsKubernetes: true
    source: &vsphere kubernetes/cloud-provider-vsphere, README.md, "Compatibility with Kubernetes"
  - {match: vsphere-cpi, kind: chart, followsKubernetes: true, source: *vsphere}
  - match: "**/{descheduler,kubernetes-sigs}/descheduler"
    followsKubernetes: true
    source: &descheduler kubernetes-sigs/descheduler, README.md, "Compatibility Matrix"
  - {match: descheduler, kind: chart, versions: ">=0.18, <1", followsKubernetes: true, source: *descheduler}
  - match: github.com/cri-o/cri-o
    followsKubernetes: true
    source: cri-o/cri-o, README.md, "Compatibility matrix"
  - match: github.com/kubernetes-sigs/cri-tools
    followsKubernetes: true
    source: kubernetes-sigs/cri-tools, README.md, "Compatibility matrix"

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
  # It has nothing after 1.13, and would hold the rest back.
  - {match: ghcr.io/siderolabs/installer, versions: ">=1.13", lockstep: false, source: *talos-installer}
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
  - &gitlab
    match: gitlab-{ce,ee}
    step: minor
    stops: ^(15\.(0|1|4|11)|16\.(0|1|2|3|7|11)|17\.(1|3|5|8|11)|(1[89]|[2-9]\d)\.(2|5|8|11))$
    caution: Let GitLab's background migrations finish before the next upgrade.
    cautionLevel: minor
    source: gitlabhq/gitlabhq, doc/update/upgrade_paths.md
  # Chart 9.2 is GitLab 18.2, and its hook ends an upgrade that skips a stop.
  - <<: *gitlab
    kind: chart
    match: "**/{charts.gitlab.io,@gitlab,gitlab}/gitlab"
    stops: ^(6\.(0|1|4|11)|7\.(0|1|2|3|7|11)|8\.(1|3|5|8|11)|(9|[1-9]\d)\.(2|5|8|11))$
    source: https://gitlab.com/gitlab-org/charts/gitlab/-/merge_requests/3708; gitlabhq/gitlabhq, doc/update/upgrade_paths.md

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
  - match: &mongo [mongo, mongodb, mongodb-community-server, percona-server-mongodb]
    majorParts: 2
    step: major
    stops: ^(\d+(\.0)?|[34]\.[246])$
    caution: >-
      MongoDB's data needs a migration through each release series in turn, with featureCompatibilityVersion set at
      every step. Back up first.
    cautionLevel: major
    source: https://mongodb.com/docs/v7.0/reference/command/setFeatureCompatibilityVersion; MongoDB's manual, "Upgrade Version Path"
  # 9.0 takes over from 8.0 or 8.3, and a minor release leads only to the next.
  - match: *mongo
    versions: ">=8.1, <8.3"
    stops: ^(\d+(\.0)?|8\.[23])$
    source: https://www.mongodb.com/docs/manual/release-notes/9.0-upgrade-replica-set; https://www.mongodb.com/docs/manual/release-notes/8.3-upgrade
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
  - match: gha-runner-scale-set{,-controller}
    kind: chart
    lockstep: true
    source: actions/actions-runner-controller, apis/actions.github.com/v1alpha1/version.go
  - match: weave-{kube,npc}
    lockstep: true
    releaseNotes: {repository: weaveworks/weave}
    source: weaveworks/weave, Makefile

  # What a project says that it works with. A table holds the other side back only where the project
  # refuses to run outside it.

  - match: talos
    supports:
      - component: kubernetes
        versions: {
          "1.2": "1.23 - 1.25", "1.3": "1.24 - 1.26", "1.4": "1.25 - 1.27", "1.5": "1.26 - 1.28", "1.6": "1.24 - 1.29",
          "1.7": "1.25 - 1.30", "1.8": "1.26 - 1.31", "1.9": "1.27 - 1.32", "1.10": "1.28 - 1.33", "1.11": "1.29 - 1.34",
          "1.12": "1.30 - 1.35", "1.13": "1.31 - 1.36", "1.14": "1.32 - 1.37", "1.15": "1.33 - 1.38",
        }
        source: siderolabs/talos, pkg/machinery/compatibility
  - match: github.com/kubernetes/kops
    supports:
      - component: kubernetes
        versions: {
          "1.25": "1.21 - 1.25", "1.26": "1.22 - 1.26", "1.27": "1.23 - 1.27", "1.28": "1.24 - 1.28",
          "1.29": "1.25 - 1.29", "1.30": "1.26 - 1.30", "1.31": "1.27 - 1.31", "1.32": "1.28 - 1.32",
          "1.33": "1.29 - 1.33", "1.34": "1.30 - 1.34", "1.35": "1.31 - 1.35", "1.36": "1.32 - 1.36",
        }
        source: kubernetes/kops, docs/welcome/releases.md
  - match: ["**/strimzi/operator", github.com/strimzi/strimzi-kafka-operator]
    supports: &strimzi-kafka-operator-supports
      - field: Kafka.spec.kafka.version
        versions: {
          "0.38": "3.5.0 - 3.5.1 || 3.6.0", "0.39": "3.5.0 - 3.5.2 || 3.6.0 - 3.6.1", "0.40": "3.6.0 - 3.6.1 || 3.7.0",
          "0.41": "3.6.0 - 3.6.2 || 3.7.0", "0.42": "3.6.0 - 3.6.2 || 3.7.0 - 3.7.1", "0.43": "3.7.0 - 3.7.1 || 3.8.0",
          "0.44": "3.7.0 - 3.7.1 || 3.8.0", "0.45.0": "3.8.0 - 3.8.1 || 3.9.0", "0.45.1": "3.8.0 - 3.8.1 || 3.9.0 - 3.9.1",
          "0.45.2": "3.8.0 - 3.8.1 || 3.9.0 - 3.9.2", "0.46": "3.9.0 || 4.0.0", "0.47": "3.9.0 - 3.9.1 || 4.0.0",
          "0.48": "4.0.0 || 4.1.0", "0.49": "4.0.0 - 4.0.1 || 4.1.0 - 4.1.1", "0.50": "4.0.0 - 4.0.1 || 4.1.0 - 4.1.1",
          "0.51": "4.1.0 - 4.1.1 || 4.2.0", "1.0": "4.1.0 - 4.1.2 || 4.2.0", "1.1": "4.2.0 - 4.2.1 || 4.3.0",
          "1.2": "4.2.0 - 4.2.1 || 4.3.0 - 4.3.1",
        }
        source: strimzi/strimzi-kafka-operator, kafka-versions.yaml at each release
  - {match: strimzi-kafka-operator, kind: chart, supports: *strimzi-kafka-operator-supports}
  - match: rook-ceph
    supports: &rook-ceph-supports
      - component: "**/ceph/ceph"
        versions: {
          "1.12": "16 - 18", "1.13": "17 - 18", "1.14": "17 - 18", "1.15": "17 - 19", "1.16": "18 - 19", "1.17": "18 - 19",
          "1.18": "18 - 20", "1.19": "19 - 20", "1.20": "19 - 20",
        }
        source: rook/rook, pkg/operator/ceph/version/version.go on each release branch
      - component: kubernetes
        versions: {
          "1.12": "1.22 - 1.28", "1.13": "1.23 - 1.29", "1.14": "1.25 - 1.30", "1.15": "1.26 - 1.31",
          "1.16": "1.27 - 1.32", "1.17": "1.28 - 1.33", "1.18": "1.29 - 1.34", "1.19": "1.30 - 1.35",
          "1.20": "1.31 - 1.36",
        }
        warnOnly: true
        source: rook/rook, Documentation/Getting-Started/Prerequisites/prerequisites.md on each release branch
  - {match: rook-ceph, kind: chart, supports: *rook-ceph-supports}
  - match: ["**/eck/eck-operator", github.com/elastic/cloud-on-k8s]
    supports: &eck-operator-supports
      - field: Elasticsearch.spec.version
        versions: {
          "2.16": "6.8 - 8", "3.0": "7.17 - 9", "3.1": "7.17 - 9", "3.2": "7.17 - 9", "3.3": "8 - 9", "3.4": "8 - 9", "3.5": "8 - 9",
        }
        source: elastic/cloud-on-k8s, README.md at each release
  - {match: eck-operator, kind: chart, supports: *eck-operator-supports}
  - match: "**/cloudnative-pg/cloudnative-pg"
    supports:
      - component: "**/cloudnative-pg/postgresql"
        versions: {
          "1.24": "13 - 17", "1.25": "13 - 17", "1.26": "13 - 17", "1.27": "13 - 17", "1.28": "14 - 18", "1.29": "14 - 18",
          "1.30": "14 - 18",
        }
        warnOnly: true
        source: cloudnative-pg/cloudnative-pg, docs/src/supported_releases.md of each release
  - match: cert-manager
    supports: &cert-manager-supports
      - component: kubernetes
        versions: {
          "1.12": "1.22 - 1.32", "1.13": "1.21 - 1.27", "1.14": "1.24 - 1.31", "1.15": "1.25 - 1.32",
          "1.16": "1.25 - 1.32", "1.17": "1.29 - 1.33", "1.18": "1.29 - 1.33", "1.19": "1.31 - 1.35",
          "1.20": "1.32 - 1.35", "1.21": "1.33 - 1.36",
        }
        warnOnly: true
        source: cert-manager/website, content/docs/releases/README.md
  - {match: cert-manager, kind: chart, supports: *cert-manager-supports}
  - match: istio
    supports: &istio-supports
      - component: kubernetes
        versions: {
          "1.17": "1.23 - 1.26", "1.18": "1.24 - 1.27", "1.19": "1.25 - 1.28", "1.20": "1.25 - 1.29",
          "1.21": "1.26 - 1.29", "1.22": "1.27 - 1.30", "1.23": "1.27 - 1.30", "1.24": "1.28 - 1.31",
          "1.25": "1.29 - 1.32", "1.26": "1.29 - 1.33", "1.27": "1.29 - 1.33", "1.28": "1.30 - 1.34",
          "1.29": "1.31 - 1.35", "1.30": "1.32 - 1.36",
        }
        warnOnly: true
        source: endoflife-date/endoflife.date, products/istio.md
  - {match: istio, kind: chart, supports: *istio-supports}
  - match: ["**/karpenter/controller", github.com/aws/karpenter-provider-aws]
    supports: &karpenter-supports
      - component: kubernetes
        versions: {
          "1.0": "1.29 - 1.31", "1.1": "1.29 - 1.31", "1.2": "1.29 - 1.32", "1.3": "1.29 - 1.32", "1.4": "1.29 - 1.32",
          "1.5": "1.29 - 1.33", "1.6": "1.29 - 1.34", "1.7": "1.29 - 1.34", "1.8": "1.29 - 1.34", "1.9": "1.29 - 1.35",
          "1.10": "1.29 - 1.35", "1.11": "1.29 - 1.35", "1.12": "1.29 - 1.35", "1.13": "1.29 - 1.36",
          "1.14": "1.29 - 1.36",
        }
        warnOnly: true
        source: endoflife-date/endoflife.date, products/karpenter.md
  - {match: karpenter, kind: chart, supports: *karpenter-supports}
  - match: "**/kedacore/keda"
    supports: &keda-supports
      - component: kubernetes
        versions: {
          "2.9": "1.23 - 1.25", "2.10": "1.24 - 1.26", "2.11": "1.25 - 1.27", "2.12": "1.26 - 1.28", "2.13": "1.27 - 1.29",
          "2.14": "1.27 - 1.29", "2.15": "1.28 - 1.30", "2.16": "1.29 - 1.31", "2.17": "1.30 - 1.32",
          "2.18": "1.31 - 1.33", "2.19": "1.32 - 1.34", "2.20": "1.33 - 1.35",
        }
        warnOnly: true
        source: endoflife-date/endoflife.date, products/keda.md
  - {match: keda, kind: chart, supports: *keda-supports}
  - match: "**/kyverno/kyverno"
    supports:
      - component: kubernetes
        versions: {
          "1.9": "1.24 - 1.26", "1.10": "1.24 - 1.26", "1.11": "1.25 - 1.28", "1.12": "1.26 - 1.29", "1.13": "1.28 - 1.31",
          "1.14": "1.29 - 1.32", "1.15": "1.30 - 1.33", "1.16": "1.31 - 1.34", "1.17": "1.32 - 1.35",
          "1.18": "1.33 - 1.35",
        }
        warnOnly: true
        source: endoflife-date/endoflife.date, products/kyverno.md

  # Images that hold one release of a library.

  - match: "mcr.microsoft.com/playwright{,/*}"
    library: ["@playwright/test", playwright, playwright-core, Microsoft.Playwright]
    source: https://github.com/mui/material-ui/pull/33737, which quotes the image's page
  - match: "**/cypress/included"
    library: cypress
    source: cypress-io/cypress-docker-images, included/README.md
  - match: "**/puppeteer/puppeteer"
    library: [puppeteer, puppeteer-core]
    source: puppeteer/puppeteer, docs/guides/docker.md
  - match: "**/apache/airflow"
    library: apache-airflow
    source: Airflow's manual, on adding packages to its image
  - match: "**/rayproject/ray{,-ml}"
    library: ray
    source: https://github.com/ray-project/kuberay/pull/154

  # Where the release notes are, for images that may not say so in a label.

  - match: "**/{calico,projectcalico-org}/{node,cni,typha,kube-controllers,ctl}"
    releaseNotes: {repository: projectcalico/calico}
    source: projectcalico/calico, charts/calico/values.yaml
  - match: k8s-dns-node-cache
    releaseNotes: {repository: kubernetes/dns}
    source: kubernetes/dns, README.md, "Release process"
  - match: k8s-dns-node-cache
    versions: ">=1.26.8"
    releaseNotes: {repository: kubernetes-sigs/node-local-dns}
    source: https://github.com/kubernetes/dns/pull/762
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
    followsKubernetes: false
    supports: []
    releaseNotes: {}
    source: bitnami/charts, bitnami/cert-manager/Chart.yaml, whose version 0.4.4 has the appVersion 1.7.0
