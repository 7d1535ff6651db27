package window

import (
	"flag"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// -rapid.seed on the command line picks other cases.
func init() { _ = flag.Set("rapid.seed", "1") }

type windows = []v1alpha1.ApplyWindow

func window(schedule string, open time.Duration, zone string) v1alpha1.ApplyWindow {
	return v1alpha1.ApplyWindow{Schedule: schedule, Duration: metav1.Duration{Duration: open}, TimeZone: zone}
}

func TestNext(t *testing.T) {
	office, night := window("0 9 * * 1-4\n", 8*time.Hour, "Europe/Paris"), window("30 2 * * *", 10*time.Minute, "Europe/Paris")
	for name, c := range map[string]struct {
		windows   windows
		now, want string
	}{
		"no windows":               {nil, "2026-03-27T12:00:00Z", "2026-03-27T12:00:00Z"},
		"open at its start":        {windows{office}, "2026-03-26T08:00:00Z", "2026-03-26T08:00:00Z"},
		"open until its end":       {windows{night, office}, "2026-03-26T15:59:59.9Z", "2026-03-26T15:59:59.9Z"},
		"closed over a DST change": {windows{office}, "2026-03-26T16:00:00Z", "2026-03-30T09:00:00+02:00"},
		"the earliest, in UTC":     {windows{office, window("@daily", time.Hour, "")}, "2026-03-26T18:00:00+01:00", "2026-03-27T00:00:00Z"},
		"a skipped time":           {windows{night}, "2026-03-29T00:00:00Z", "2026-03-30T02:30:00+02:00"},
		"a repeated time":          {windows{night}, "2026-10-25T00:45:00Z", "2026-10-25T02:30:00+01:00"},
		"a leap year's end":        {windows{night}, "2040-12-31T12:00:00Z", "2041-01-01T02:30:00+01:00"},
		"a leap day":               {windows{window("0 0 29 2 *", time.Hour, "")}, "2024-03-01T00:00:00Z", "2028-02-29T00:00:00Z"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			now, err := time.Parse(time.RFC3339, c.now)
			g.Expect(err).NotTo(HaveOccurred())
			opens, err := Next(c.windows, now)
			g.Expect(opens.Format(time.RFC3339Nano), err).To(Equal(c.want))
		})
	}
}

func TestBadWindowsAreRefusedBesideAnOpenOne(t *testing.T) {
	for bad, want := range map[v1alpha1.ApplyWindow]string{
		window("0 9 * *", time.Hour, ""):                  "cannot be read",
		window(" ", time.Hour, ""):                        "cannot be read",
		window("0 25 * * *", time.Hour, ""):               "cannot be read",
		window("0 0 30 2 *", time.Hour, ""):               "never fires",
		window("@every 1h", time.Hour, ""):                "no fixed times",
		window("CRON_TZ=UTC 0 9 * * *", time.Hour, ""):    "move it to timeZone",
		window("TZ=UTC", time.Hour, ""):                   "move it to timeZone",
		window("0 9 * * *", time.Hour, "Europe/Atlantis"): "no time zone",
		window("0 9 * * *", time.Hour, "Local"):           "no time zone",
		window("0 9 * * *", 0, ""):                        "give a duration",
	} {
		env := &v1alpha1.TerraformEnvironment{Spec: v1alpha1.EnvironmentSpec{ApplyWindows: windows{window("* * * * *", time.Hour, ""), bad}}}
		NewWithT(t).Expect(problem.From(Validate(env))).To(And(
			HaveField("Reason", problem.EnvironmentInvalid), HaveField("Message", And(ContainSubstring("applyWindows[1]"), ContainSubstring(want)))))
	}
}

func TestNextAgreesWithWatchingTheClockAroundDSTChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		zones := []string{"Europe/Paris", "America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe"}
		zone, err := time.LoadLocation(rapid.SampledFrom(zones).Draw(t, "zone"))
		g.Expect(err).NotTo(HaveOccurred())
		_, change := time.Date(2026, time.Month(rapid.IntRange(1, 12).Draw(t, "month")), 1, 12, 0, 0, 0, zone).ZoneBounds()
		now := change.Add(time.Duration(rapid.IntRange(-3000, 3000).Draw(t, "minutes from the change")) * time.Minute)
		minute := rapid.IntRange(0, 59).Draw(t, "minute")
		hour := rapid.IntRange(0, 23).Draw(t, "hour")
		day := rapid.IntRange(0, 6).Draw(t, "weekday")
		open := time.Duration(rapid.IntRange(1, 3000).Draw(t, "minutes open")) * time.Minute

		want := now.Add(time.Minute - open).In(zone)
		for want.Minute() != minute || want.Hour() != hour || int(want.Weekday()) != day {
			want = want.Add(time.Minute)
		}
		if want.Before(now) {
			want = now
		}
		g.Expect(Next(windows{window(fmt.Sprintf("%d %d * * %d", minute, hour, day), open, zone.String())}, now)).To(BeTemporally("==", want))
	})
}
