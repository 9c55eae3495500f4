FROM --platform=$BUILDPLATFORM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.release=$VERSION" -o /bumper ./cmd/bumper

FROM alpine:3.22
# A mounted checkout belongs to another user, which git refuses unless told.
RUN apk add --no-cache ca-certificates git openssh-keygen \
    && adduser -D -u 65532 bumper \
    && git config --system --add safe.directory /work
COPY --from=build /bumper /usr/local/bin/bumper
# A number, so that Kubernetes can check runAsNonRoot.
USER 65532:65532
# Any user can write here, also one given with --user.
ENV XDG_CACHE_HOME=/tmp/cache
WORKDIR /work
ENTRYPOINT ["bumper"]
