// Package window says when an environment lets applies start.
package window

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // The image may have no zone files.

	"github.com/robfig/cron/v3"

	"github.com/loam-operator/loam/api/v1alpha1"
	"github.com/loam-operator/loam/internal/problem"
)

// Validate finds windows that cannot be understood, or never open.
func Validate(env *v1alpha1.TerraformEnvironment) error {
	_, err := Next(env.Spec.ApplyWindows, time.Now())
	return err
}

// Next is now if a window is open or there are none. Otherwise it is the next opening, in that window's zone.
// One invalid window is an error, whatever the others say.
func Next(windows []v1alpha1.ApplyWindow, now time.Time) (opens time.Time, err error) {
	for i, window := range windows {
		start, err := firstUnfinished(window, now)
		if err != nil {
			return time.Time{}, problem.New(problem.EnvironmentInvalid, "the environment's spec.applyWindows[%d] is invalid: %v", i, err)
		}
		if opens.IsZero() || start.Before(opens) {
			opens = start
		}
	}
	if opens.After(now) {
		return opens, nil
	}
	return now, nil
}

// firstUnfinished is the start of the earliest occurrence that has not closed by now.
func firstUnfinished(window v1alpha1.ApplyWindow, now time.Time) (time.Time, error) {
	schedule, err := parse(strings.TrimSpace(window.Schedule))
	if err != nil {
		return time.Time{}, err
	}
	zone, err := time.LoadLocation(strings.TrimSpace(window.TimeZone))
	if err != nil || zone == time.Local {
		return time.Time{}, fmt.Errorf("there is no time zone %q; give an IANA name, such as Europe/Paris", window.TimeZone)
	}
	if window.Duration.Duration <= 0 {
		return time.Time{}, errors.New("it closes as soon as it opens; give a duration, such as 8h")
	}
	start := nextStart(schedule, now.Add(-window.Duration.Duration).In(zone))
	if start.IsZero() {
		return time.Time{}, fmt.Errorf("the schedule %q never fires; give a day that its month has", window.Schedule)
	}
	return start, nil
}

// nextStart is the schedule's first time past after, or zero. It asks cron about one UTC offset at a time:
// where clocks change at midnight, cron itself fires on the wrong day.
func nextStart(schedule cron.Schedule, after time.Time) time.Time {
	const yearsAhead = 5 // As far as cron looks.
	for from, limit := after, after.AddDate(yearsAhead, 0, 0); from.Before(limit); {
		_, offset := from.Zone()
		next := schedule.Next(after.In(time.FixedZone("", offset)))
		_, until := from.ZoneBounds()
		if !until.IsZero() && !until.After(from) {
			until = from.AddDate(0, 0, 1) // ZoneBounds ends a leap year one day early.
		}
		if until.IsZero() || next.Before(until) {
			return next.In(from.Location())
		}
		from, after = until, until.Add(-time.Second)
	}
	return time.Time{}
}

func parse(text string) (cron.Schedule, error) {
	const advice = `give minute, hour, day, month and weekday, such as "0 9 * * 1-4"`
	switch {
	case strings.HasPrefix(text, "CRON_TZ="), strings.HasPrefix(text, "TZ="):
		return nil, fmt.Errorf("the schedule %q names a time zone; move it to timeZone", text)
	case strings.HasPrefix(text, "@every"):
		return nil, fmt.Errorf("the schedule %q has no fixed times; %s", text, advice)
	}
	schedule, err := cron.ParseStandard(text)
	if err != nil {
		return nil, fmt.Errorf("the schedule %q cannot be read (%w); %s", text, err, advice)
	}
	return schedule, nil
}
