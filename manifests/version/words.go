package version

import "strings"

// stageOf returns the stage that a word marks, or 0. Some words mark one only
// with a number: without, they name a variant or a channel that has its own
// run of versions, as in 1.2.3-dev and 1.2.3-nightly.
func stageOf(word string, numbered bool) stage {
	switch word {
	case "snapshot":
		return development
	case "alpha", "ea":
		return alpha
	case "beta", "milestone", "pre", "preview", "prerelease":
		return beta
	case "rc", "cr":
		return candidate
	case "dev", "devel", "nightly", "canary", "next", "experimental", "test", "unstable":
		if numbered {
			return development
		}
	}
	return 0
}

// shortStageOf reads the one-letter markers of 3.14.0a1 and 11.0.0-M5.
func shortStageOf(word string, joinedToCore bool) stage {
	switch {
	case word == "a" && joinedToCore:
		return alpha
	case word == "b" && joinedToCore, word == "m":
		return beta
	}
	return 0
}

// isPlatform reports whether a number after the word names the release of an
// operating system or a runtime, and so belongs to the flavour.
func isPlatform(word string) bool {
	switch word {
	case "al", "alma", "almalinux", "alpine", "amazonlinux", "amzn", "azl", "azurelinux", "bci", "centos", "cm", "deb",
		"debian", "el", "fc", "fedora", "freebsd", "kylin", "leap", "ltsc", "mariner", "nanoserver", "ol", "openeuler",
		"opensuse", "oraclelinux", "photon", "rhel", "rocky", "rockylinux", "sac", "servercore", "sle", "sles",
		"stream", "suse", "ubi", "ubuntu", "win", "windows", "windowsservercore":
		return true
	case "amazoncorretto", "corretto", "cu", "cuda", "cudnn", "dotnet", "erlang", "graal", "graalvm", "hadoop", "ibmjava",
		"java", "jdk", "jre", "k8s", "mariadb", "mysql", "net", "node", "nodejs", "openjdk", "openssl", "otp", "pg", "php",
		"postgres", "postgresql", "py", "python", "rocm", "ruby", "sapmachine", "scala", "semeru", "temurin", "tomcat", "zulu":
		return true
	case "clang", "cp", "elasticsearch", "es", "gcc", "kafka", "llvm", "opensearch", "perl", "pgdg", "qt", "redis", "spark":
		return true
	}
	return false
}

func isPostgres(word string) bool { return word == "pg" || word == "postgres" || word == "postgresql" }

// isProcessor reports whether the word, with a number joined to it, names a processor.
func isProcessor(word string) bool {
	switch word {
	case "aarch", "amd", "arm", "arm32v", "arm64v", "armv", "avx", "cpuv", "i", "loong", "ppc", "riscv", "x":
		return true
	}
	return false
}

// isPlatformRelease tells debian-12 and alpine-3.20 from the counters in
// debian-1.1, alpine-2 and ubuntu-20240611.
func isPlatformRelease(word string, number dotted, joined bool) bool {
	if !isPlatform(word) || number.width > 4 {
		return joined && isProcessor(word)
	}
	numberedFromTwo := strings.HasSuffix(word, "linux") || word == "python"
	return joined || number.parts[0] >= 6 || number.parts[0] >= 2 && (number.count > 1 || numberedFromTwo)
}

// isFiller reports whether a word only introduces a counter or a time, or marks a
// release, and so says nothing about the variant.
func isFiller(word string) bool {
	switch word {
	case "r", "rev", "t", "z", "final", "ga", "release":
		return true
	}
	return false
}

// systemOf returns the operating system that a release's code name belongs to,
// or the word itself.
func systemOf(word string) string {
	switch word {
	case "wheezy", "jessie", "stretch", "buster", "bullseye", "bookworm", "trixie", "forky":
		return "debian"
	case "trusty", "xenial", "bionic", "focal", "jammy", "noble", "resolute":
		return "ubuntu"
	}
	return word
}
