package setup

import (
	"testing"

	. "github.com/onsi/gomega"
)

// releasedLedger is what the release 499bdae wrote after it had rendered the template extra.tf, with the text "# one".
const releasedLedger = `{
  "version": 1,
  "folders": {
    "app": {
      "app/extra.tf": "440f87a565a26f2760a3506c12b2deb62d46bf97c1c4387526cf1db6237755b1",
      "app/zz_loam_override.tf": "06188f8b16a7a45f0c6405588ff40890613aa73d96107fbb1c664e6f9087c217"
    }
  }
}`

func TestWhatTheReleaseRenderedIsToldFromAPersonsWork(t *testing.T) {
	r := newRepository(t)
	r.write(ledgerFile, releasedLedger)
	r.write("app/extra.tf", "# one")
	r.write("app/zz_loam_override.tf", "# edited by hand")

	opened, err := openCheckout(t.Context(), r.dir)
	r.Expect(err).NotTo(HaveOccurred())
	defer opened.root.Close()
	r.Expect(opened.leftovers("app")).To(ConsistOf("app/extra.tf"))
}
