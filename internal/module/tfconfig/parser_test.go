package tfconfig_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	. "github.com/onsi/gomega"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/module/tfconfig"
	"github.com/loam-operator/loam/internal/problem"
)

func list(length int) []byte { return []byte("a = [" + strings.Repeat("1,", length) + "]\n") }

func TestAFileIsParsedOnceForAWorkspaceAndALargeOneOnceForAll(t *testing.T) {
	g, first, second := NewWithT(t), tfconfig.NewParser(t.Context()), tfconfig.NewParser(t.Context())
	small, err := first.File("main.tf", list(1))
	g.Expect(err).NotTo(HaveOccurred())
	large, err := first.File("main.tf", list(30_000))
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(first.File("main.tf", list(1))).To(BeIdenticalTo(small))
	g.Expect(second.File("main.tf", list(30_000))).To(BeIdenticalTo(large))
	g.Expect(second.File("other.tf", list(30_000))).NotTo(BeIdenticalTo(large), "messages name the file")
}

func TestReadingAModuleLeavesItsSharedFileAsItWas(t *testing.T) {
	g, parser := NewWithT(t), tfconfig.NewParser(t.Context())
	content := []byte(`variable "v" { type = optional(string, "kept") }`)
	g.Expect(parser.NewModule().Add("main.tf", content)).To(Succeed())
	file, err := parser.File("main.tf", content)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["type"].Expr).To(HaveField("Args", HaveLen(2)))
}

func TestLargeOrDeepCodeWaitsForMemory(t *testing.T) {
	pool := memory.NewPool()
	busy, end := pool.Begin(t.Context(), "busy")
	defer end()
	NewWithT(t).Expect(memory.Use(busy, memory.MiddleBytes+1)).To(Succeed())
	other, leave := pool.Begin(t.Context(), "busy")
	defer leave()
	NewWithT(t).Expect(memory.Use(other, memory.MiddleBytes)).To(Succeed())

	for name, content := range map[string][]byte{
		"large": list(100_000), "deep": []byte("a = " + strings.Repeat("(", 1900) + "1" + strings.Repeat(")", 1900)),
	} {
		g, parsed := NewWithT(t), make(chan error)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			ctx, end := pool.Begin(ctx, "busy")
			_, err := tfconfig.NewParser(ctx).File("main.tf", content)
			end()
			parsed <- err
		}()
		g.Eventually(pool.Waiting, time.Minute).Should(Equal(1), name)
		cancel()
		g.Expect(<-parsed).To(MatchError(context.Canceled), name)
	}
}

func TestAStringOfTooManyLinesIsRefused(t *testing.T) {
	_, err := tfconfig.Parse("main.tf", []byte("a = <<X\n"+strings.Repeat("\n", tfconfig.MaxStringPieces+1)+"X\n"))
	NewWithT(t).Expect(problem.From(err)).To(And(HaveField("Reason", problem.TooLarge), MatchError(ContainSubstring("file()"))))
}
