package hcl

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bumper/bumper/manifests/internal/source"
)

// maxSize is low because the library holds all of a file's tokens, at about 100 bytes each.
const maxSize = 2 << 20

// CheckLimits refuses a file that would exhaust the parser's stack or memory.
func CheckLimits(file *source.File) error {
	if len(file.Text) > maxSize {
		return &source.LineError{Line: file.LineAt(maxSize).Number, Message: fmt.Sprint("past the limit of ", maxSize>>20, " MiB of HCL")}
	}
	if err := file.CheckBrackets(); err != nil || signsIn(file.Text) <= source.MaxOperators {
		return err
	}
	tokens, _ := hclsyntax.LexConfig(file.Unix(), "", hcl.InitialPos) // the parser reports the faults
	var operators source.Operators
	// endsAtLine has, for each open bracket, whether a line's end also ends the expression.
	endsAtLine := map[int]bool{0: true}
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc,
			hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			operators.Open()
			endsAtLine[operators.Brackets()] = token.Type == hclsyntax.TokenOBrace
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
			operators.Close()
		case hclsyntax.TokenComma:
			operators.Separate()
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if endsAtLine[operators.Brackets()] && token.Bytes[len(token.Bytes)-1] == '\n' {
				operators.Separate()
			}
		case hclsyntax.TokenIdent:
			if string(token.Bytes) == "for" {
				endsAtLine[operators.Brackets()] = false
			}
		case hclsyntax.TokenNumberLit, hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit:
		default:
			operators.Add()
		}
		if operators.IsPastLimit() {
			return file.TooManyOperators(token.Range.Start.Byte)
		}
	}
	return nil
}

// signsIn counts the bytes that the parser may recurse for. Nearly all files have too few to be worth splitting into tokens twice.
func signsIn(text string) (count int) {
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{', '?', '!', '-', '*', '.':
			count++
		}
	}
	return count
}
