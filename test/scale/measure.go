package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	chainRounds        = 4
	foreignSecrets     = 2000
	foreignSecretBytes = 64 << 10
)

func (b *bench) measureAll(ctx context.Context, sizes []int) error {
	results := &table{sizes: sizes}
	defer results.print()
	for _, size := range sizes {
		if err := b.grow(ctx, size); err != nil {
			return err
		}
		if err := b.measureSize(ctx, results); err != nil {
			return err
		}
	}
	return b.measureForeignSecrets(ctx)
}

func (b *bench) measureSize(ctx context.Context, results *table) error {
	turn, err := os.OpenFile(*lock, os.O_CREATE|os.O_RDONLY, 0o644)
	if err != nil {
		return err
	}
	defer turn.Close()
	if err := syscall.Flock(int(turn.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	for _, measure := range []func(context.Context, *table) error{
		b.measureRestart, b.measureRest, b.measureUnrelated, b.measureWebhooks, b.measureChain, b.measureMemory, b.measureStore,
	} {
		if err := measure(ctx, results); err != nil {
			return err
		}
	}
	return nil
}

// restart times a new manager from its start until it has looked at every workspace. It has no git mirror to begin with.
func (b *bench) restart(ctx context.Context) (time.Duration, error) {
	b.manager.stop()
	began := time.Now()
	if err := b.manager.start(); err != nil {
		return 0, err
	}
	err := b.manager.awaitIdle(ctx, b.size)
	return time.Since(began), err
}

// watch adds rows for the writes and the Jobs that come while something is done.
func (b *bench) watch(results *table, what string, do func() error) error {
	admin, err := rest.HTTPClientFor(b.api.Config)
	if err != nil {
		return err
	}
	jobsBefore, _ := b.runner.jobs()
	before, beforeErr := scrape(admin, b.api.Config.Host)
	if err := errors.Join(beforeErr, do()); err != nil {
		return err
	}
	after, err := scrape(admin, b.api.Config.Host)
	jobs, _ := b.runner.jobs()
	results.add(what+": API writes", after.writes()-before.writes())
	results.add(what+": Jobs", float64(jobs-jobsBefore))
	return err
}

func (b *bench) measureRestart(ctx context.Context, results *table) error {
	return b.watch(results, "restart", func() error {
		took, err := b.restart(ctx)
		own, scrapeErr := scrape(http.DefaultClient, "http://"+metricsAddress)
		results.add("restart: caught up, s", took.Seconds())
		results.add("restart: manager's CPU, s", own.cpuSeconds())
		return errors.Join(err, scrapeErr)
	})
}

// overPoll watches an event and the poll interval after it, until every workspace has been looked at again.
func (b *bench) overPoll(ctx context.Context, results *table, what string, event func() error) error {
	return b.watch(results, what, func() error {
		before, err := scrape(http.DefaultClient, "http://"+metricsAddress)
		if err := errors.Join(err, event()); err != nil {
			return err
		}
		time.Sleep(*poll)
		err = b.manager.awaitIdle(ctx, int(before.reconciles())+b.size)
		after, scrapeErr := scrape(http.DefaultClient, "http://"+metricsAddress)
		results.add(what+": manager's CPU, s", after.cpuSeconds()-before.cpuSeconds())
		return errors.Join(err, scrapeErr)
	})
}

func (b *bench) measureRest(ctx context.Context, results *table) error {
	err := b.overPoll(ctx, results, "at rest", func() error { return nil })
	resident, _, memoryErr := b.manager.memory()
	results.add("memory: at rest, MiB", resident)
	return errors.Join(err, memoryErr)
}

func (b *bench) measureUnrelated(ctx context.Context, results *table) error {
	return b.overPoll(ctx, results, "unrelated commit", func() error { return errors.Join(b.repo.changeUnrelated(), callWebhook(b.repo.url)) })
}

// change commits to one workspace's folder, and returns when the webhook was sent and the Jobs that followed.
// Those must be one for each workspace from that one on, in order.
func (b *bench) change(ctx context.Context, first, count int) (sent time.Time, jobs []servedJob, err error) {
	before, _ := b.runner.jobs()
	if err := b.repo.changeStack(first); err != nil {
		return sent, nil, err
	}
	sent = time.Now()
	if err := callWebhook(b.repo.url); err != nil {
		return sent, nil, err
	}
	if err := await(ctx, "the Jobs of a commit", 20*time.Millisecond, func() (bool, error) {
		_, jobs = b.runner.jobs()
		return len(jobs) >= before+count, nil
	}); err != nil {
		return sent, nil, err
	}
	err = b.awaitApplied(ctx, first, first+count)
	if started, _ := b.runner.jobs(); started != before+count {
		return sent, nil, fmt.Errorf("a commit to %s gave %d Jobs, not %d", stackPath(first), started-before, count)
	}
	for i, job := range jobs[before:] {
		if want := workspaceKey(first + i).Name; job.workspace != want {
			return sent, nil, fmt.Errorf("%s ran where %s was due", job.workspace, want)
		}
	}
	return sent, jobs[before:], err
}

func (b *bench) measureWebhooks(ctx context.Context, results *table) error {
	var delays []time.Duration
	for i := range *samples {
		sent, jobs, err := b.change(ctx, b.size-1 - i*(b.size-chainLength-1) / *samples, 1)
		if err != nil {
			return err
		}
		delays = append(delays, jobs[0].seen.Sub(sent))
	}
	results.addDelays("webhook to Job", delays)
	return nil
}

func (b *bench) measureChain(ctx context.Context, results *table) error {
	var delays []time.Duration
	for range chainRounds {
		_, jobs, err := b.change(ctx, 0, chainLength)
		if err != nil {
			return err
		}
		for i, job := range jobs[1:] {
			delays = append(delays, job.seen.Sub(jobs[i].reporting))
		}
	}
	results.addDelays("step of a chain", delays)
	return nil
}

func (b *bench) measureMemory(_ context.Context, results *table) error {
	_, peak, err := b.manager.memory()
	results.add("memory: peak, MiB", peak)
	return err
}

// measureStore counts whole Secrets, since their metadata takes room in etcd too.
func (b *bench) measureStore(ctx context.Context, results *table) error {
	secrets := &corev1.SecretList{}
	err := b.api.Client.List(ctx, secrets, client.InNamespace(dataNamespace))
	data := 0
	for _, secret := range secrets.Items {
		for _, value := range secret.Data {
			data += len(value)
		}
	}
	each := func(total int) float64 { return float64(total) / float64(b.size) }
	results.add("store: Secrets per workspace", each(len(secrets.Items)))
	results.add("store: data per workspace, KiB", each(data)/1024)
	results.add("store: with metadata, KiB", each(secrets.Size())/1024)
	return err
}

// measureForeignSecrets restarts the manager, so that it lists Secrets that no workspace uses.
func (b *bench) measureForeignSecrets(ctx context.Context) error {
	if err := inParallel(ctx, 0, foreignSecrets, func(ctx context.Context, i int) error {
		return b.api.Client.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: workspaceKey(i).Namespace, GenerateName: "foreign-"},
			Data:       map[string][]byte{"data": make([]byte, foreignSecretBytes)},
		})
	}); err != nil {
		return err
	}
	if _, err := b.restart(ctx); err != nil {
		return err
	}
	time.Sleep(*poll)
	resident, peak, err := b.manager.memory()
	log.Printf("with %d unrelated Secrets of %d KiB: %.0f MiB at rest, %.0f MiB at the peak",
		foreignSecrets, foreignSecretBytes>>10, resident, peak)
	return err
}
