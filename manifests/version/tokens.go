package version

import "strings"

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isLetter(c byte) bool    { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c byte) bool     { return isDigit(c) || isLetter(c) }
func isHex(c byte) bool       { return isDigit(c) || 'a' <= c && c <= 'f' }
func isSeparator(c byte) bool { return c == '.' || c == '-' || c == '_' || c == '+' }

// span returns how many leading bytes of text are of a class.
func span(text string, class func(byte) bool) int {
	n := 0
	for n < len(text) && class(text[n]) {
		n++
	}
	return n
}

// maxDigits is the longest number that cannot overflow.
const maxDigits = 19

func value(digits string) (n uint64) {
	for _, digit := range []byte(digits) {
		n = n*10 + uint64(digit-'0')
	}
	return n
}

// dotted is up to four numbers joined by dots.
type dotted struct {
	parts  [4]uint64
	count  int
	length int // of the text
	width  int // digits of the first number
	padded bool
}

// leadingDotted reads the numbers that text begins with. Count is 0 when there are none.
func leadingDotted(text string) dotted { return leadingNumbers(text, ".") }

func leadingNumbers(text, separator string) (number dotted) {
	for start := 0; number.count < len(number.parts); start = number.length + 1 {
		rest := text[start:]
		digits := span(rest, isDigit)
		if digits == 0 || digits > maxDigits || start > 0 && hashLength(rest, likelyHashes) > digits {
			break
		}
		switch number.count {
		case 0:
			number.width = digits
		case 1:
			number.padded = digits > 1 && rest[0] == '0'
		}
		number.parts[number.count] = value(rest[:digits])
		number.count++
		number.length = start + digits
		if !strings.HasPrefix(text[number.length:], separator) {
			break
		}
	}
	return number
}

// wordLength returns the length of the word that text begins with. A few digits
// between letters are part of it, as in k3s, s390x and arm32v.
func wordLength(text string) int {
	if strings.HasPrefix(text, "x86_64") {
		return len("x86_64")
	}
	n := span(text, isLetter)
	for {
		digits := span(text[n:], isDigit)
		letters := span(text[n+digits:], isLetter)
		if digits == 0 || digits > 3 || letters == 0 || text[:n] == "v" || text[:n] == "T" {
			return n
		}
		n += digits + letters
	}
}

// isTime reports whether digits are a date, with or without the time of day, or a Unix time.
func isTime(digits string) bool {
	switch len(digits) {
	case 10, 13:
		if digits >= "13" && digits < "20" {
			return true
		}
	}
	if len(digits) < 8 || len(digits) > 14 {
		return false
	}
	month, day := value(digits[4:6]), value(digits[6:8])
	return isYear(value(digits[:4])) && month >= 1 && month <= 12 && day >= 1 && day <= 31
}

func isUnixTime(n uint64) bool { return n >= 13e8 && n < 20e8 }

// leadingDate returns the digits of the 2024-03-05 that text begins with, or "".
func leadingDate(text string) string {
	if len(text) < len("2006-01-02") || text[4] != text[7] || text[4] != '-' && text[4] != '_' {
		return ""
	}
	digits := text[:4] + text[5:7] + text[8:10]
	if span(digits, isDigit) < len(digits) || span(text[8:], isDigit) > 2 || !isTime(digits) {
		return ""
	}
	return digits
}
