package prose

import (
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	table "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// markdown reads no emphasis or HTML, whose marks the tokens pass over.
var markdown = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
		),
		parser.WithExtensions(extension.NewTableParser()),
	)
})

var tokenRooms = sync.Pool{New: func() any { return new([128]token) }}

// maxDepth bounds the nesting of lists.
const maxDepth = 16

// labelLevel is the rank of a line in bold that serves as a heading.
const labelLevel = 7

func (r *reader) readMarkdown() {
	room := tokenRooms.Get().(*[128]token)
	defer tokenRooms.Put(room)
	defer clear(room[:]) // so that no message stays in memory
	r.tokens = room[:0]
	r.readBlocks(markdown().ParseStringSource(r.source), context{}, 0)
}

// readBlocks reads the children of a document or list item. Quotations are passed over.
func (r *reader) readBlocks(parent ast.Node, outer context, depth int) {
	// sections holds the context under the latest heading of each rank.
	var sections [labelLevel + 1]context
	enter := func(level int, c context) {
		for i := level; i < len(sections); i++ {
			sections[i] = c
		}
	}
	enter(0, outer)
	lead := outer
	for node := parent.FirstChild(); node != nil && depth < maxDepth; node = node.NextSibling() {
		section := sections[labelLevel]
		switch node := node.(type) {
		case *ast.Heading:
			lead = r.readText(node, sections[node.Level-1], true)
			enter(node.Level, lead)
		case *ast.Paragraph:
			if depth == 0 && r.isLabel(node) {
				lead = r.readText(node, sections[labelLevel-1], true)
				enter(labelLevel, lead)
				break
			}
			lead = r.readText(node, r.paragraphContext(node, lead, section), depth > 0 && node == parent.FirstChild())
		case *ast.List:
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				r.readBlocks(item, lead, depth+1)
			}
			lead = section
		case *table.Table:
			r.readTable(node, lead)
			lead = section
		case *ast.CodeBlock:
			r.readCodeBlock(node, lead)
			lead.introduced = false
		case *ast.ThematicBreak:
			enter(labelLevel, sections[labelLevel-1])
			lead = sections[labelLevel]
		}
	}
}

// paragraphContext is that of the line before if it led up to the paragraph, and else the section's.
func (r *reader) paragraphContext(node *ast.Paragraph, lead, section context) context {
	_, afterText := node.PreviousSibling().(*ast.Paragraph)
	if afterText && lead.introduced {
		return lead
	}
	if node.PreviousSibling() != nil {
		section.introduced = false
	}
	return section
}

// isLabel reports whether a paragraph is one short line in bold.
func (r *reader) isLabel(node *ast.Paragraph) bool {
	lines := node.Source()
	if len(lines) != 1 {
		return false
	}
	line := strings.TrimRight(r.source[lines[0].Start:lines[0].Stop], ": \r\n")
	return strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**") && strings.Count(line, "**") == 2
}

// readText reads a heading or paragraph, and returns the context of what it leads up to.
func (r *reader) readText(node ast.BlockNode, c context, heads bool) context {
	lines := node.Source()
	if len(lines) == 0 {
		return c
	}
	r.tokens = r.tokens[:0]
	r.scanInline(node)
	return r.readSentences(lines[0].Start, lines[len(lines)-1].Stop, c, heads)
}

// readTable reads each row as one sentence, in the context of the header.
func (r *reader) readTable(node ast.Node, c context) {
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		if _, isBody := row.(*table.TableBody); isBody {
			r.readTable(row, c)
			continue
		}
		r.tokens = r.tokens[:0]
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			r.scanInline(cell)
			if n := len(r.tokens); n > 0 {
				end := r.tokens[n-1].end
				r.tokens = append(r.tokens, token{word: "|", class: colon, start: end, end: end})
			}
		}
		if len(r.tokens) == 0 {
			continue
		}
		denyByDash(r.tokens)
		start := strings.LastIndexByte(r.source[:r.tokens[0].start], '\n') + 1
		text, _, _ := strings.Cut(r.source[start:], "\n")
		s := newSentence(r.tokens, text, start, c)
		if _, isHeader := row.(*table.TableHeader); isHeader {
			c = c.underHeader(&s)
			continue
		}
		s.first = true
		r.readSentence(&s)
	}
}

// denyByDash reads a dash as a no, if it is all that the second cell of a row has.
func denyByDash(row []token) {
	bar := slices.IndexFunc(row, func(t token) bool { return t.word == "|" })
	if len(row) == bar+3 && row[bar+1].word == "-" {
		row[bar+1].word, row[bar+1].class = "not", negation
	}
}

// scanInline appends the tokens of a block's text.
func (r *reader) scanInline(parent ast.Node) {
	// The parser cuts text at brackets, so adjacent pieces are scanned as one.
	start, end := 0, 0
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		piece, isText := node.(*ast.Text)
		if isText && piece.Value.Index().Start == end {
			end = piece.Value.Index().Stop
			continue
		}
		r.scanText(start, end)
		start, end = 0, 0
		switch node := node.(type) {
		case *ast.Text:
			start, end = node.Value.Index().Start, node.Value.Index().Stop
		case *ast.CodeSpan:
			if at := node.Value.Index(); at.Start < at.Stop {
				r.addCode(r.source[at.Start:at.Stop], at.Start, at.Stop)
			}
		case *ast.Link:
			r.scanLink(node)
		}
	}
	r.scanText(start, end)
}

// scanLink reads a link's text, or else the file that it leads to.
func (r *reader) scanLink(link *ast.Link) {
	before := len(r.tokens)
	r.scanInline(link)
	at := link.Destination.Index()
	if len(r.tokens) != before+1 || r.tokens[before].has(file) || at.Start >= at.Stop {
		return
	}
	if name := fileName(r.source[at.Start:at.Stop], word{}); name != "" {
		r.tokens[before] = token{text: name, class: code | file, start: r.tokens[before].start, end: at.Stop}
	}
}
