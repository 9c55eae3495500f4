package tracker

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
)

var toolchains = catalog{
	"docker.io/library/python":          "3.12 3.13 3.12-slim 3.13-slim 3.14-slim 3.12.4 3.12.9 3.13.2",
	"docker.io/library/ruby":            "3.3 3.4 3.3.0 3.3.4 3.3.6 3.4.1",
	"docker.io/library/php":             "8.2-fpm 8.3-fpm 8.2.1 8.2.9 8.3.0 9.0.0",
	"docker.io/library/node":            "20 22 20-alpine 22-alpine 24-alpine 20.11.1 20.12.0 22.1.0",
	"docker.io/library/golang":          "1.25 1.26 1.25.4 1.25.5 1.25.4-alpine 1.25.5-alpine 1.25.6-alpine 1.22-alpine3.19 1.22-alpine3.20",
	"docker.io/library/rust":            "1.80-bookworm 1.80.1 1.81.0",
	"docker.io/library/alpine":          "3.19 3.20 3.21 3.19.1 3.19.4 3.20.0",
	"docker.io/library/debian":          "12-slim 13-slim 13 15",
	"docker.io/library/ubuntu":          "22.04 24.04",
	"docker.io/library/postgres":        "16 17 16.2 16.4 17.1",
	"docker.io/library/eclipse-temurin": "17-jdk 21-jdk 17-jre 21-jre 25-jre",
	"docker.io/library/redis":           "5.0.1 5.0.9",
	"docker.io/hashicorp/terraform":     "1.8.2 1.8.5 1.9.8 2.0.0",
	"docker.io/acme/lua":                "5.3.6 5.4.7",
	"docker.io/acme/flow":               "2.9.0 2.10.0 2.11.0",
	"docker.io/cypress/included":        "13.6.0 13.7.0 14.0.0",
	"docker.io/apache/airflow":          "2.9.1 2.9.3 2.10.0",
	"mcr.microsoft.com/playwright":      "v1.59.0-jammy v1.60.0-jammy v1.61.0-jammy",
	"mcr.microsoft.com/dotnet/sdk":      "8.0.404 8.0.405 9.0.100",
	"mcr.microsoft.com/dotnet/aspnet":   "8.0.11 8.0.12 9.0.1",
}

// The changes are pairs of an old text and its new one, apart by bars. Every other byte must stay.
func TestVersionsThatTheTreeTiesMoveTogetherOrWait(t *testing.T) {
	const copies = "COPY --from=build /out /out\n"
	options, _ := toolchains.serve(t)
	options.Level = version.Major
	for name, test := range map[string]struct {
		tree    files
		changes string
	}{
		"a copied path": {files{"Dockerfile": "FROM python:3.12-slim AS build\nRUN python3.12 -m pip install x # python3.12\nFROM python:3.12-slim\n" +
			"COPY --from=build /usr/local/lib/python3.12 \\\n  /usr/local/lib/python3.12\n"}, ":3.12|:3.14|python3.12 -m|python3.14 -m|/python3.12|/python3.14"},
		"a path of a version from an argument": {files{"Dockerfile": "ARG V=3.12\nFROM python:${V}-slim\nENV P=/usr/lib/python3.12\n"}, "3.12|3.14"},
		"a path of another stage's own":        {files{"Dockerfile": "FROM python:3.12-slim\nFROM scratch\nCOPY x /python3.12/\n"}, ":3.12|:3.14"},
		"a path with a zero":                   {files{"Dockerfile": "FROM ruby:3.3.4\nRUN rm -r /usr/local/bundle/ruby/3.3.0/cache\n"}, "3.3.4|3.4.1|3.3.0|3.4.0"},
		"a path of an unlisted image":          {files{"Dockerfile": "FROM acme/lua:5.3.6\nCOPY lib /usr/share/lua/5.3/\n"}, "5.3.6|5.4.7|5.3|5.4"},
		"a path with the whole version":        {files{"Dockerfile": "FROM acme/lua:5.3.6\nCOPY lib /opt/lua-5.3.6/\n"}, "5.3.6|5.4.7"},
		"a mount of an unlisted image":         {files{"pod.yaml": pod("acme/lua:5.3.6") + "      volumeMounts: [{mountPath: /usr/share/lua/5.3}, {mountPath: /data/lua5.3}]\n"}, "5.3.6|5.4.7|lua/5.3|lua/5.4"},
		"a file of the project":                {files{"Dockerfile": "FROM python:3.12-slim\nRUN pip install -r /app/needs/py3.12.txt\n", "needs/py3.12.txt": "x"}, ""},
		"an argument":                          {files{"Dockerfile": "FROM node:20\nRUN pkg --target=node20-linux\n"}, ""},
		"a folder of the context":              {files{"Dockerfile": "FROM php:8.2-fpm\nCOPY php8.2/ /etc/php/8.2/\n"}, ""},
		"a folder with no number":              {files{"Dockerfile": "FROM php:8.2.1\nCOPY x.so /ext/no-debug-non-zts-20220829/\n"}, "8.2.1|8.2.9"},
		"a wheel":                              {files{"Dockerfile": "FROM python:3.12.4\nRUN pip install x-1-cp312-none-any.whl\n"}, "3.12.4|3.12.9"},
		"a package of any line":                {files{"Dockerfile": "FROM postgres:16\nENV PG_POOL=16\nRUN apt-get install postgresql-16-cron postgresql-server-dev-16\n"}, ":16|:17|-16|-17"},
		"a package at a version":               {files{"Dockerfile": "FROM postgres:16.2\nRUN apt-get install -y postgresql-16-cron=1.6.2-1\n"}, "16.2|16.4"},
		"a package of the system's":            {files{"Dockerfile": "FROM python:3.12-slim\nRUN apt install python3.12-dev\n"}, ""},
		"a repository by number":               {files{"Dockerfile": "FROM alpine:3.19\nRUN echo https://cdn.example/alpine/v3.19/community >> repos\n"}, "3.19|3.21"},
		"a repository by code name":            {files{"Dockerfile": "FROM ubuntu:22.04\nRUN echo \"deb https://apt.example jammy-pgdg main\" > a.list\n"}, "22.04|24.04|jammy|noble"},
		"a repository without dots":            {files{"Dockerfile": "FROM ubuntu:22.04\nRUN add https://cuda.example/repos/ubuntu2204/\n"}, ""},
		"two code names":                       {files{"Dockerfile": "FROM debian:12-slim\nRUN sed -i s/bookworm/trixie/ sources\n"}, ""},
		"an ignored line":                      {files{"Dockerfile": "FROM python:3.12-slim\n# bumper: ignore\nRUN ls /python3.12\n"}, ":3.12|:3.14"},
		"a mount":                              {files{"compose.yaml": "services:\n  a:\n    image: python:3.12-slim\n    volumes: [\"/py/python3.12:/usr/local/lib/python3.12/x\"]\n  b:\n    command: /usr/bin/python3.12\n"}, ":3.12|:3.14|lib/python3.12|lib/python3.14"},
		"a mount of data":                      {files{"pod.yaml": pod("postgres:16.2") + "      volumeMounts:\n        - mountPath: /var/lib/postgresql/16/data\n"}, "16.2|16.4"},

		"an interpreter in another tag":    {files{"Dockerfile": "FROM ghcr.io/astral-sh/uv:python3.12-bookworm AS build\nFROM python:3.12.4\n" + copies}, "3.12.4|3.12.9"},
		"an interpreter in another name":   {files{"Dockerfile": "FROM node:20 AS build\nFROM gcr.io/distroless/nodejs20-debian12\n" + copies}, ""},
		"a system in another tag":          {files{"Dockerfile": "FROM golang:1.22-alpine3.19 AS build\nFROM alpine:3.19.1\n" + copies}, "3.19.1|3.19.4"},
		"a system that has moved first":    {files{"Dockerfile": "FROM golang:1.22-alpine3.20 AS build\nFROM alpine:3.19\n" + copies}, "alpine:3.19|alpine:3.20"},
		"a system that is behind":          {files{"Dockerfile": "FROM golang:1.22-alpine3.19 AS build\nFROM alpine:3.20\n" + copies}, "3.20|3.21"},
		"a system by code name":            {files{"Dockerfile": "FROM rust:1.80-bookworm\nFROM debian:12-slim\nCOPY --from=0 /a /a\n"}, ""},
		"a static program":                 {files{"Dockerfile": "FROM golang:1.22-alpine3.19 AS build\nRUN CGO_ENABLED=0 go build\nFROM alpine:3.19\n" + copies}, "alpine:3.19|alpine:3.21"},
		"stages that copy nothing":         {files{"Dockerfile": "FROM rust:1.80-bookworm\nFROM debian:12-slim\n"}, "12-slim|13-slim"},
		"two flavours":                     {files{"Dockerfile": "FROM eclipse-temurin:17-jdk AS base\nFROM base AS build\nFROM eclipse-temurin:17-jre\n" + copies}, "17|21"},
		"two precisions":                   {files{"Dockerfile": "FROM python:3.12.4 AS build\nFROM python:3.12-slim\n" + copies}, "3.12.4|3.13.2|3.12|3.13"},
		"two numberings":                   {files{"Dockerfile": "FROM mcr.microsoft.com/dotnet/sdk:8.0.404 AS build\nFROM mcr.microsoft.com/dotnet/aspnet:8.0.11\n" + copies}, "8.0.404|9.0.100|8.0.11|9.0.1"},
		"a stage that is ignored":          {files{"Dockerfile": "# bumper: ignore\nFROM node:20 AS build\nFROM node:20-alpine\n" + copies}, ""},
		"a component that is set free":     {files{"Dockerfile": "FROM rust:1.80-bookworm AS build\nFROM debian:12-slim\n" + copies}.configured("components: [{match: debian, independent: true}]"), "12-slim|13-slim"},
		"a target framework":               {files{"Dockerfile": "FROM mcr.microsoft.com/dotnet/aspnet:8.0.11\n", "a.csproj": "<TargetFramework>net8.0</TargetFramework>"}, "8.0.11|8.0.12"},
		"a toolchain and its lower bound":  {files{"build/Dockerfile": "FROM golang:1.25.4\n", "go.mod": "module a\n\ngo 1.25.4\n\ntoolchain go1.25.4\n"}, ":1.25.4|:1.25.5|go1.25.4|go1.25.5"},
		"a toolchain of two flavours":      {files{"Dockerfile": "FROM golang:1.25.4\nFROM golang:1.25.4-alpine\n", "go.mod": "toolchain go1.25.4\n"}, "1.25.4|1.25.5"},
		"a toolchain below a floating tag": {files{"Dockerfile": "FROM golang:1.25\n", "go.mod": "toolchain go1.25.4\n"}, ":1.25|:1.26"},
		"a toolchain of test data":         {files{"Dockerfile": "FROM golang:1.25.4\n", "testdata/go.mod": "toolchain go1.25.4\n"}, ":1.25.4|:1.25.5"},
		"a toolchain beside another pin":   {files{"a/Dockerfile": "FROM golang:1.25.4\n", "b/Dockerfile": "FROM golang:1.26\n", "b/go.mod": "toolchain go1.25.4\n"}, ":1.25.4|:1.25.5"},
		"Ruby's files":                     {files{"Dockerfile": "FROM ruby:3.3.4\n", ".ruby-version": "ruby-3.3.4\n", "Gemfile": "ruby '3.3.4'\n"}, "3.3.4|3.4.1"},
		"Rust's file":                      {files{"Dockerfile": "FROM rust:1.80.1\n", "rust-toolchain.toml": "[toolchain]\nchannel = \"1.80.1\"\n"}, "1.80.1|1.81.0"},
		"a version file with a line":       {files{"Dockerfile": "FROM node:20.11.1\n", ".nvmrc": "v20\n", "package.json": `{"engines": {"node": ">=20"}}`}, "20.11.1|22.1.0|v20|v22"},
		"a version file with a patch":      {files{"Dockerfile": "FROM ruby:3.3\n", ".ruby-version": "3.3.4\n"}, "3.3.4|3.4.1|3.3|3.4"},
		"a range of engines":               {files{"Dockerfile": "FROM node:20-alpine\n", "package.json": `{"engines": {"node": "^20.11 || 22.x"}}`}, "20-alpine|22-alpine"},
		"a range of another folder":        {files{"Dockerfile": "FROM node:20\n", "site/package.json": `{"engines": {"node": "20.x"}}`}, ":20|:22"},
		"a range that is not kept":         {files{"Dockerfile": "FROM node:20\n", "package.json": `{"engines": {"node": "18.x"}}`}, ":20|:22"},
		"an exact required_version":        {files{"Dockerfile": "FROM hashicorp/terraform:1.8.2\n", "a/v.tf": `terraform { required_version = "= 1.8.2" }`, "b/v.tf": `terraform { required_version = ">= 1.8.2" }`}, ":1.8.2|:2.0.0|\"= 1.8.2|\"= 2.0.0"},
		"a pessimistic patch":              {files{"Dockerfile": "FROM hashicorp/terraform:1.8.2\n", "v.tf": `terraform { required_version = "~> 1.8.0" }`}, "1.8.2|1.8.5"},
		"a pessimistic minor":              {files{"Dockerfile": "FROM hashicorp/terraform:1.8.2\n", "v.tf": `terraform { required_version = "~> 1.8" }`}, "1.8.2|1.9.8"},
		"Composer's tilde":                 {files{"Dockerfile": "FROM php:8.2.1\n", "composer.json": `{"require": {"php": "~8.2"}}`}, "8.2.1|8.3.0"},
		"a locked interpreter":             {files{"Dockerfile": "FROM python:3.12.4\n", "pyproject.toml": "requires-python = \"==3.12.*\"\n"}, "3.12.4|3.12.9"},

		"a library that stays":              {files{"pod.yaml": pod("mcr.microsoft.com/playwright:v1.60.0-jammy"), "web/package.json": `{"devDependencies": {"@playwright/test": "1.60.0"}}`}, ""},
		"a library that has moved":          {files{"pod.yaml": pod("mcr.microsoft.com/playwright:v1.59.0-jammy"), "requirements.txt": "playwright==1.60.0 ; x\n"}, "v1.59.0|v1.60.0"},
		"a library that a command installs": {files{"Dockerfile": "FROM apache/airflow:2.9.1\nRUN pip install x \"apache-airflow[aws]==2.9.1\"\n"}, ""},
		"npm's lock":                        {files{"pod.yaml": pod("cypress/included:13.6.0"), "package.json": `{"cypress": ">=13.0.0"}`, "package-lock.json": "\"node_modules/cypress\": {\n \"version\": \"13.7.0\""}, "13.6.0|13.7.0"},
		"a workspace's lock":                {files{"pod.yaml": pod("cypress/included:13.6.0"), "e/package.json": `{"cypress": "^13.0.0"}`, "yarn.lock": "cypress@^13.0.0:\n  version \"13.6.0\"\n"}, ""},
		"pnpm's lock":                       {files{"pod.yaml": pod("cypress/included:13.6.0"), "package.json": `{"cypress": "^13.0.0"}`, "pnpm-lock.yaml": "packages:\n  cypress@13.6.0:\n"}, ""},
		"a range with no lock":              {files{"pod.yaml": pod("cypress/included:13.6.0"), "package.json": `{"cypress": "^13.0.0"}`}, "13.6.0|13.7.0"},
		"uv's lock":                         {files{"pod.yaml": pod("apache/airflow:2.9.1"), "pyproject.toml": "dependencies = [\"apache-airflow[aws]>=2\"]\n", "uv.lock": "name = \"apache-airflow\"\nversion = \"2.9.3\"\n"}, "2.9.1|2.9.3"},
		"Maven's property":                  {files{"pod.yaml": pod("mcr.microsoft.com/playwright:v1.59.0-jammy"), "pom.xml": "<pw>1.60.0</pw><artifactId>playwright</artifactId>\n<version>${pw}</version>"}, "v1.59.0|v1.60.0"},
		"a library of the same name":        {files{"Dockerfile": "FROM acme/flow:2.9.0\n", "requirements.txt": "flow==2.10.0\n"}, "2.9.0|2.10.0"},
		"a namesake with other numbers":     {files{"pod.yaml": pod("acme/flow:2.9.0"), "requirements.txt": "flow==3.1.0\n"}, "2.9.0|2.11.0"},
		"a server's client":                 {files{"pod.yaml": pod("redis:5.0.1"), "requirements.txt": "redis==5.0.1\n"}, ":5.0.1|:5.0.9"},
	} {
		for form, save := range map[string]func(string) string{
			"":                strings.Clone,
			", as on Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			t.Run(name+form, func(t *testing.T) {
				tree, want := files{}, files{}
				for file, text := range test.tree {
					tree[file], want[file] = save(text), save(text)
					if test.changes != "" {
						want[file] = strings.NewReplacer(strings.Split(test.changes, "|")...).Replace(tree[file])
					}
				}
				plan := mustCheck(t, tree, options)
				expect(t, applied(t, tree, plan, plan.Bumps()), want)
				if test.changes == "" && !slices.ContainsFunc(plan.Components, isHeldBack) {
					t.Errorf("nothing says what holds it back: %s", outline(plan))
				}
			})
		}
	}
}

func isHeldBack(c model.Component) bool {
	return slices.ContainsFunc(c.PassedOver, func(p model.PassedOver) bool {
		return p.HeldBy != nil && p.HeldBy.Source != "" && p.HeldBy.Remedy != ""
	})
}

func TestStagesThatCopyShareAPullRequest(t *testing.T) {
	options, _ := toolchains.serve(t)
	plan := mustCheck(t, files{"Dockerfile": "FROM python:3.12 AS build\nFROM python:3.12-slim\nCOPY --from=build /a /a\n"}, options)
	for _, bump := range plan.Bumps() {
		expect(t, bump.Rule.Group, "python")
	}
	expect(t, len(plan.Bumps()), 2)
}

func TestWhatOthersPublishIsCheckedAndAnUnknownCodeNameIsLeft(t *testing.T) {
	options, _ := toolchains.serve(t)
	options.Level = version.Major
	trace := func(from string) (notes, tasks any) {
		plan := mustCheck(t, files{"Dockerfile": from}, options)
		changes, err := plan.Trace(t.Context(), plan.Bumps())
		if err != nil {
			t.Fatal(err)
		}
		return changes[0].Notes, changes[0].Unfinished
	}
	notes, _ := trace("FROM debian:12-slim\nRUN apt-get install -t bookworm-backports git\n")
	expectText(t, notes, "are published for trixie")
	_, tasks := trace("FROM debian:13\nRUN apt-get install -t trixie-backports git\n")
	expectText(t, tasks, "Dockerfile 2 Replace trixie with what stands for 15")
}

func TestSetSaysWhatItLeavesBehind(t *testing.T) {
	plan := mustScan(t, files{"Dockerfile": "FROM node:20 AS a\nFROM node:20-alpine AS b\nCOPY --from=a /a /a\nFROM gcr.io/distroless/nodejs20\nCOPY --from=b /a /a\n"}, Options{})
	bumps, err := plan.Set(t.Context(), "node-alpine", "22-alpine", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, bumps[0].Cautions, []string{
		"node 22-alpine may not work here: it must match `gcr.io/distroless/nodejs20` in Dockerfile.",
		"node goes with it, and is at 20: set that too.",
	})
}

var clusters = catalog{
	"ghcr.io/siderolabs/installer":                     "v1.11.5 v1.12.7 v1.15.0 v1.16.0 v1.16.1",
	"ghcr.io/siderolabs/kubelet":                       "v1.29.9 v1.30.1 v1.34.2 v1.35.4 v1.36.0 v1.36.1 v1.38.0 v1.39.0",
	"quay.io/strimzi/operator":                         "0.45.0 0.46.0 0.48.0 1.9.0",
	"docker.io/rook/ceph":                              "v1.17.0",
	"quay.io/ceph/ceph":                                "v19.2.1 v19.2.3 v20.2.0",
	"quay.io/jetstack/cert-manager-controller":         "v1.18.2 v1.19.0",
	"registry.k8s.io/descheduler/descheduler":          "v0.32.0 v0.33.1 v0.34.0",
	"registry.k8s.io/scheduler-plugins/kube-scheduler": "v0.32.0 v0.33.1 v0.34.0",
	"registry.k8s.io/kube-scheduler":                   "v1.32.0 v1.33.1 v1.34.0",
	"docker.io/acme/kube-scheduler":                    "v0.5.0 v0.6.0",
	"docker.io/alpine/k8s":                             "1.33.2 1.33.7 1.35.5",
	"docker.io/acme/api":                               "1.0.0 1.0.1 1.1.0 1.2.0 1.3.0 2.0.0",
	"docker.io/other/agent":                            "1.0.0 1.1.0 1.1.4 1.2.0!new 2.0.0",
	"docker.io/third/tool":                             "1.0.0 1.1.0 1.3.0",
}

func talos(installer, kubelet string) string {
	return pod("ghcr.io/siderolabs/installer:"+installer, "ghcr.io/siderolabs/kubelet:"+kubelet)
}

func TestStatedRelations(t *testing.T) {
	const kafka = "apiVersion: kafka.strimzi.io/v1beta2\nkind: Kafka\nmetadata: {name: k}\nspec:\n  kafka:\n    version: 3.9.0\n"
	const only = "components:\n  - {match: %s, ignore: true}\n"
	ignoring := func(name string) string { return strings.Replace(only, "%s", name, 1) }
	options, _ := clusters.serve(t)
	options.Level = version.Major
	for name, test := range map[string]struct {
		tree files
		// want has each bump's new tag, and caution a part of the one that the relations add.
		want, caution string
	}{
		"Kubernetes waits for Talos":       {files{"a.yaml": talos("v1.12.7", "v1.35.4")}.configured(ignoring("talos")), "", ""},
		"Kubernetes follows Talos":         {files{"a.yaml": talos("v1.12.7", "v1.34.2")}.configured(ignoring("talos")), "v1.35.4", ""},
		"Talos waits for Kubernetes":       {files{"a.yaml": talos("v1.11.5", "v1.29.9")}, "v1.30.1", ""},
		"no way round the table's end":     {files{"a.yaml": pod("quay.io/strimzi/operator:0.46.0"), "k.yaml": kafka}, "", ""},
		"each cluster has its own Talos":   {files{"a/a.yaml": talos("v1.11.5", "v1.34.2"), "b/a.yaml": talos("v1.15.0", "v1.38.0")}.configured(ignoring("talos")), "", ""},
		"a pair outside the table":         {files{"a.yaml": talos("v1.12.7", "v1.36.0")}.configured(ignoring("talos")), "v1.36.1", ""},
		"Talos leaves the table":           {files{"a.yaml": talos("v1.15.0", "v1.38.0")}, "v1.16.1", "Check that talos v1.16.1 works with kubernetes v1.38.0"},
		"Talos has left the table":         {files{"a.yaml": talos("v1.16.1", "v1.38.0")}, "v1.39.0", "Check that kubernetes v1.39.0 works with talos v1.16.1"},
		"a patch beyond the table":         {files{"a.yaml": talos("v1.16.0", "v1.39.0")}, "v1.16.1", ""},
		"an operator keeps its operand":    {files{"a.yaml": pod("quay.io/strimzi/operator:0.45.0"), "k.yaml": kafka}, "0.46.0", ""},
		"an operand waits":                 {files{"a.yaml": pod("rook/ceph:v1.17.0", "quay.io/ceph/ceph:v19.2.1")}, "v19.2.3", ""},
		"a table that only warns":          {files{"a.yaml": pod("quay.io/jetstack/cert-manager-controller:v1.18.2")}.configured("kubernetes: '1.30'"), "v1.19.0", "it does not support kubernetes 1.30 (.bumper.yaml)"},
		"an add-on numbered from zero":     {files{"a.yaml": pod("registry.k8s.io/descheduler/descheduler:v0.32.0")}.configured("kubernetes: '1.33'"), "v0.33.1", ""},
		"a scheduler with plugins":         {files{"a.yaml": pod("registry.k8s.io/scheduler-plugins/kube-scheduler:v0.32.0")}.configured("kubernetes: '1.33'"), "v0.33.1", ""},
		"a second scheduler":               {files{"a.yaml": pod("registry.k8s.io/kube-scheduler:v1.32.0")}.configured("kubernetes: '1.33'"), "v1.33.1", ""},
		"a scheduler with other numbers":   {files{"a.yaml": pod("acme/kube-scheduler:v0.5.0")}.configured("kubernetes: '1.33'"), "v0.6.0", ""},
		"a toolbox":                        {files{"a.yaml": pod("alpine/k8s:1.33.2")}.configured("kubernetes: '1.33'"), "1.33.7", ""},
		"the user overrules a table":       {files{"a.yaml": talos("v1.12.7", "v1.35.4")}.configured(ignoring("talos") + "  - {match: kubernetes, independent: true}\n"), "v1.36.1", ""},
		"the user's table, from each side": {files{"a.yaml": pod("acme/api:1.0.0", "third/tool:1.0.0")}.configured("components:\n  - match: api\n    supports: [{component: tool, versions: {1.0: <1.2, 1.1: <1.2, 1: '>=1.1', 2: '>=1.3'}}]\n"), "1.1.0 1.1.0", ""},
	} {
		t.Run(name, func(t *testing.T) {
			var got, cautions []string
			for _, bump := range mustCheck(t, test.tree, options).Bumps() {
				got, cautions = append(got, bump.To), append(cautions, bump.TreeCautions...)
				if all := strings.Join(bump.Cautions, ""); strings.Contains(all, "upgrades the cluster") && bump.Title != "kubernetes" {
					t.Errorf("%s says %q", bump.Name, all)
				}
			}
			expect(t, strings.Join(got, " "), test.want)
			expect(t, len(cautions), min(1, len(test.caution)))
			expectText(t, cautions, test.caution)
		})
	}
}

func TestComponentsThatWaitForEachOtherMoveTogether(t *testing.T) {
	options, _ := clusters.serve(t)
	tree := files{"a.yaml": pod("acme/api:1.0.0", "other/agent:1.0.0", "third/tool:1.0.0")}
	follows := func(a, b string) string {
		return "  - {match: " + a + ", supports: [{component: " + b + ", same: minor}]}\n"
	}
	steps := func(plan *Plan) (steps []string) {
		for _, bump := range plan.Bumps() {
			steps = append(steps, strings.TrimSpace(bump.Name+" "+bump.To+" "+bump.Rule.Group+" "+strings.Join(bump.Cautions, "")))
		}
		return steps
	}
	// 1.2.0 of the agent is too young, and it has no 1.3.
	plan := mustCheck(t, tree.configured("components:\n"+follows("api", "agent")), options)
	expect(t, steps(plan), []string{"agent 1.1.4 agent", "api 1.1.0 agent", "tool 1.3.0"})

	plan = mustCheck(t, tree.configured("components:\n"+follows("api", "agent")+follows("agent", "tool")+follows("tool", "api")), options)
	expect(t, steps(plan), []string{"agent 1.1.4 agent", "api 1.1.0 agent", "tool 1.1.0 agent"})

	// One that is named takes the other along.
	named := options
	named.Only = []string{"api"}
	plan = mustCheck(t, tree.configured("components:\n"+follows("api", "agent")), named)
	expect(t, steps(plan), []string{"agent 1.1.4 agent", "api 1.1.0 agent"})

	// With nothing that both can go to, a patch still comes.
	held := "holds: [{component: agent, tag: 1.2.0}]\ncomponents:\n" + follows("api", "agent")
	plan = mustCheck(t, tree.configured(held), options)
	expect(t, steps(plan), []string{"api 1.0.1", "tool 1.3.0"})

	// Their major is offered, and comes for both when one is asked for.
	expect(t, plan.Components[0].Updates, []model.Update{{Tag: "2.0.0", Level: version.Major}})
	plan, err := plan.Decide(t.Context(), func(keys []model.Key) bool { return keys[0].Upstream == "docker.io/acme/api" }, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, steps(plan), []string{"agent 2.0.0 agent", "api 2.0.0 agent", "tool 1.3.0"})
}

func TestASlipInSupportsIsNamed(t *testing.T) {
	tree := files{"a.yaml": pod("acme/api:1.0.0", "ghcr.io/siderolabs/installer:v1.12.7")}
	plan := mustScan(t, tree.configured("components: [{match: api, supports: [{component: agnet, same: minor}]}]"), Options{})
	expect(t, len(plan.Warnings), 1)
	expectText(t, plan.Warnings, `supports for "agnet" matches nothing`)
}

func TestAMinorOfKubernetesNamesWhatItNoLongerServes(t *testing.T) {
	options, _ := catalog{"ghcr.io/siderolabs/kubelet": "v1.24.17 v1.25.16", "docker.io/alpine/k8s": "1.24.1"}.serve(t)
	const budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata:\n  name: dns\n"
	tree := files{
		"node.yaml":          pod("ghcr.io/siderolabs/kubelet:v1.24.17", "alpine/k8s:1.24.1"),
		"list.json":          `{"items": [{"apiVersion": "batch/v1beta1", "kind": "CronJob", "metadata": {"name": "a"}}]}`,
		"later.yaml":         "apiVersion: autoscaling/v2beta2\nkind: HorizontalPodAutoscaler\nmetadata: {name: b}\nspec:\n  scaleTargetRef: {apiVersion: batch/v1beta1, kind: CronJob}\n",
		"chart/chooses.yaml": "{{ if .Capabilities.APIVersions.Has \"x\" }}\n" + budget,
	}
	maps.Copy(tree, files{"addons/budget.yaml": "# first\n---\n" + budget, "examples/budget.yaml": budget})
	expect(t, mustCheck(t, tree, options).Bumps()[0].TreeCautions, []string{
		"These follow the cluster's version, and are proposed once it has moved: k8s.",
		"Kubernetes 1.25 no longer serves `batch/v1beta1`. Move to batch/v1 first: CronJob `a` (list.json:1).",
		"Kubernetes 1.25 no longer serves `policy/v1beta1`. Move to policy/v1 first: PodDisruptionBudget `dns` (addons/budget.yaml:3).",
	})
}

func TestChartsWithOneHistoryArePartners(t *testing.T) {
	const shared = "1.0.0 1.1.0 1.2.0 1.3.0 1.4.0 1.5.0"
	options, _ := catalog{"ghcr.io/acme/mesh": shared + " 1.6.0", "ghcr.io/acme/mesh-agent": shared, "ghcr.io/acme/shop": shared + " 1.6.0"}.serve(t)
	tree := files{"Chart.yaml": "apiVersion: v2\nname: site\nversion: 0.1.0\ndependencies:\n"}
	for _, name := range []string{"mesh", "mesh-agent", "shop"} {
		tree["Chart.yaml"] += "  - {name: " + name + ", version: 1.4.0, repository: \"oci://ghcr.io/acme\"}\n"
	}
	expect(t, outline(mustCheck(t, tree, options)), []string{
		"mesh 1.4.0 outdated +1.5.0 ->1.5.0 -1.6.0", "mesh-agent 1.4.0 outdated +1.5.0 ->1.5.0", "shop 1.4.0 outdated +1.6.0 ->1.6.0",
	})
	bumps, err := mustScan(t, tree, options).Set(t.Context(), "mesh-agent", "1.3.0", "", nil)
	if err != nil || len(bumps) != 1 {
		t.Fatalf("got %d bumps, %v", len(bumps), err)
	}
	expect(t, bumps[0].Cautions, []string{"mesh goes with it, and is at 1.4.0: set that too."})
}

func TestTwoStepsThatWorkOnlyApartSaySo(t *testing.T) {
	options, _ := clusters.serve(t)
	const table = "components: [{match: api, supports: [{component: tool, versions: {1.0: '1', 1: <1.2}}]}]"
	bumps := mustCheck(t, files{"a.yaml": pod("acme/api:1.0.0", "third/tool:1.0.0")}.configured(table), options).Bumps()
	expect(t, bumps[0].Cautions, []string{"tool 1.3.0 is proposed too, and does not work with this version: take only one of the two."})
	expect(t, bumps[1].Cautions, []string{"api 1.3.0 is proposed too, and does not work with this version: take only one of the two."})
}
