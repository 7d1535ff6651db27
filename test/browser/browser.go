// Package browser drives the chromium on PATH, for tests. It resolves no host but loopback.
package browser

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/onsi/gomega"

	"github.com/loam-operator/loam/test/tools"
)

// patience allows for a loaded machine.
const patience = 2 * time.Minute

// Tab is the one tab of a new browser.
type Tab struct {
	t   testing.TB
	ctx context.Context
}

// Start starts a browser that ends with the test. A wrapper, such as nsenter with its flags, is put before its command.
func Start(t testing.TB, wrapper ...string) *Tab {
	t.Helper()
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(tools.System(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.ModifyCmdFunc(func(command *exec.Cmd) {
			command.Args = slices.Concat(wrapper, command.Args)
			command.Path, command.Err = exec.LookPath(command.Args[0])
		}))
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1600, 900)); err != nil {
		t.Fatal("starting chromium:", err)
	}
	return &Tab{t, ctx}
}

func run[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func must[T any](tab *Tab, action chromedp.Action[T]) T {
	tab.t.Helper()
	result, err := run(tab, action)
	if err != nil {
		tab.t.Fatal(err)
	}
	return result
}

// Open loads a page anew.
func (tab *Tab) Open(address string) {
	tab.t.Helper()
	must(tab, chromedp.Steps(chromedp.Navigate("about:blank"), chromedp.Navigate(address)))
}

// Press types keys. A raw key-down lets the page keep the key's character back, as it can with a real keyboard.
func (tab *Tab) Press(keys string) {
	tab.t.Helper()
	must(tab, chromedp.KeyEvent(keys, func(event *input.DispatchKeyEventParams) {
		if event.Type == kb.KeyDown {
			event.Type = "rawKeyDown"
		}
	}))
}

// Click clicks where the selector's first element is. It holds no node, which a live page could replace meanwhile.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	tab.Await(selector, "")
	measure := fmt.Sprintf("((r) => [r.x, r.y, r.width, r.height])(document.querySelector(%q).getBoundingClientRect())", selector)
	box := must(tab, chromedp.Evaluate[[]float64](measure))
	must(tab, chromedp.MouseClickXY(box[0]+box[2]/2, box[1]+box[3]/2))
}

// Texts are the texts of all elements that the selector finds now.
func (tab *Tab) Texts(selector string) ([]string, error) {
	return run(tab, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => e.textContent)", selector)))
}

// Await waits until an element that the selector finds holds the text.
func (tab *Tab) Await(selector, text string) {
	tab.t.Helper()
	gomega.NewWithT(tab.t).Eventually(tab.Texts, patience, 20*time.Millisecond).WithArguments(selector).
		Should(gomega.ContainElement(gomega.ContainSubstring(text)), func() string {
			page, err := tab.Texts("body")
			return fmt.Sprintf("%s, in %q (%v)", selector, page, err)
		})
}

// Screenshot is a PNG of the window.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	return must(tab, chromedp.CaptureScreenshot())
}
