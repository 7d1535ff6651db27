// Package runner is the program of a Job: it takes its assignment from the gateway, runs the engine, and reports.
package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/loam-operator/loam/api/runjob"
	"github.com/loam-operator/loam/internal/problem"
	"github.com/loam-operator/loam/internal/protocol"
	"github.com/loam-operator/loam/internal/runner/engine"
)

// job is one pod's work.
type job struct {
	config      Config
	journal     *journal
	gateway     *gateway
	outageGuard *outageGuard

	// work ends when the Job is told to stop, with a problem as its cause. The engine then gets a single interrupt.
	work context.Context
	stop context.CancelCauseFunc
	// services ends when the engine has run for the last time.
	services   context.Context
	background sync.WaitGroup

	assignment protocol.Assignment
	checkout   *checkout
	engine     *engine.Engine
	sessions   *sessions
	backend    *backend
	varFiles   []string
	// env is the engine's environment.
	env       map[string]string
	installer *installer
	fastPath  *fastPath
	// lock is what init selected, with the hashes of the real packages.
	lock engine.LockFile

	result protocol.Result
}

// Run does a Job's work. The end of shutdown interrupts it. The error is nil once the gateway has the result, good or bad.
func Run(shutdown context.Context, config Config) error {
	j := &job{config: config, journal: &journal{stdout: config.Stdout}}
	j.work, j.stop = context.WithCancelCause(context.Background())
	defer j.stop(nil)
	defer context.AfterFunc(shutdown, func() {
		j.stop(problem.Retry(problem.Interrupted,
			"the run's pod was told to stop, as by an eviction or a node's shutdown; the next run plans afresh"))
	})()

	var err error
	j.gateway, err = newGateway(config, j.journal.Log, func() {
		j.stop(problem.Retry(problem.Interrupted, "the run no longer wants this pod, so the engine was interrupted; see the run's status"))
	})
	if err != nil {
		j.writeTerminationLog(err.Error())
		return err
	}
	defer j.gateway.client.CloseIdleConnections()
	j.outageGuard = newOutageGuard(config.StartPatience, j.stop)
	j.gateway.onCall = j.outageGuard.recordCall

	var endServices context.CancelFunc
	j.services, endServices = context.WithCancel(context.Background())
	failure := problem.From(j.execute())
	if j.assignment.Task == runjob.TaskPush {
		failure = asUnsaved(failure)
	}
	endServices()
	j.background.Wait()
	defer j.fastPath.wait()
	return j.sendResult(failure)
}

func (j *job) execute() error {
	if err := j.prepare(); err != nil {
		return j.explain(err, problem.InternalError)
	}
	switch j.assignment.Task {
	case runjob.TaskPlan:
		return j.planAndAsk()
	case runjob.TaskApply:
		return j.applyStoredPlan()
	case runjob.TaskUnlock:
		return j.explain(j.unlock(), problem.StateLocked)
	case runjob.TaskPull:
		return j.explain(j.pull(), problem.InitFailed)
	case runjob.TaskPush:
		return j.explain(j.push(), problem.InitFailed)
	case runjob.TaskListResources:
		return j.explain(j.listResources(), problem.InitFailed)
	case runjob.TaskPullState:
		return j.explain(j.pullState(), problem.InitFailed)
	case runjob.TaskImport:
		return j.explain(j.planImport(), problem.PlanFailed)
	case runjob.TaskRemoveFromState:
		return j.explain(j.removeFromState(), problem.InitFailed)
	case runjob.TaskMoveInState:
		return j.explain(j.moveInState(), problem.InitFailed)
	case runjob.TaskPushState:
		return j.explain(j.pushUpload(), problem.InitFailed)
	}
	return fmt.Errorf("this runner does not know the task %q; use the runner of the manager's version", j.assignment.Task)
}

// explain turns a step's error into a problem. If the Job was stopped, it returns that cause: the step's error only follows from it.
func (j *job) explain(err error, reason problem.Reason) error {
	if err == nil {
		return nil
	}
	if j.work.Err() != nil {
		return context.Cause(j.work)
	}
	failure, failed := errors.AsType[*engine.Failure](err)
	if !failed {
		return err
	}
	if refused := j.backend.refusal(); refused != nil {
		return refused
	}
	return failure.Problem(j.site(reason))
}

func (j *job) site(reason problem.Reason) engine.Site {
	return engine.Site{
		Reason:     reason,
		Program:    engine.Programs[j.assignment.Engine.Name],
		Version:    j.result.EngineVersion,
		Repository: j.checkout.repositoryDir(),
		Dir:        j.assignment.Module.Dir,
		Now:        time.Now(),
	}
}

// withGrace is the context for calls that must survive a stop, such as saving state. It ends Config.Grace after its own start
// or the Job's stop, whichever is later, and at once when the outage guard gives up.
func (j *job) withGrace(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	forget := context.AfterFunc(j.work, func() {
		sleep(ctx, j.config.Grace)
		cancel()
	})
	forgetOutage := context.AfterFunc(j.outageGuard.expired, cancel)
	return ctx, func() {
		forgetOutage()
		forget()
		cancel()
	}
}

func (j *job) watchDeadline() {
	deadline := j.assignment.Deadline
	if deadline.IsZero() {
		return
	}
	// The timer keeps running after the engine ends, so that the deadline also limits how long sendResult retries.
	go func() {
		if sleep(j.work, time.Until(deadline)) {
			progress, _ := j.journal.snapshot(0)
			j.stop(problem.Retry(problem.TimedOut, "the run reached its time limit at %s (%s); raise spec.timeout if it needs longer",
				deadline.UTC().Format(time.RFC3339), progress.Message))
		}
	}()
}

// heartbeat reports progress until the engine has ended, even after a stop. After a failed report, the next one sends the log again.
func (j *job) heartbeat() {
	const timeout = 5 * protocol.HeartbeatInterval
	seen := 0
	for next := time.Now().Add(protocol.HeartbeatInterval); sleep(j.services, time.Until(next)); {
		next = time.Now().Add(protocol.HeartbeatInterval)
		progress, entries := j.journal.snapshot(seen)
		var reply protocol.ProgressReply
		ctx, cancel := context.WithTimeout(j.services, timeout)
		if j.gateway.try(ctx, post(protocol.ProgressRoute, progress, into(&reply))) == nil {
			seen = entries
		}
		cancel()
		if reply.Cancel {
			j.stop(problem.New(problem.Cancelled, "the run was cancelled (%s); start a new run to go on", progress.Message))
		}
	}
}

func (j *job) sendResult(failure *problem.Problem) error {
	outcome := "the run's work was done"
	if failure != nil {
		cleaned := *failure
		cleaned.Message = j.journal.cleanLine(failure.Message, protocol.MaxMessageBytes)
		j.result.Problem = &cleaned
		outcome = fmt.Sprintf("%s: %s", cleaned.Reason, cleaned.Message)
		j.journal.Log(outcome)
	}
	progress, _ := j.journal.snapshot(0)
	j.result.Log = progress.Log
	j.result.Steps = j.journal.steps

	// Write the termination log first, because the kubelet may kill the pod while it waits for the gateway.
	j.writeTerminationLog("the result did not reach the gateway; " + outcome)
	ctx, cancel := j.withGrace(context.Background())
	defer cancel()
	err := j.gateway.do(ctx, post(protocol.ResultRoute, j.result, nil))
	if err != nil && j.outageGuard.expired.Err() != nil {
		j.writeTerminationLog(ErrNoGateway.Error())
		return ErrNoGateway
	}
	if err != nil {
		return fmt.Errorf("the result did not reach the gateway: %s", j.journal.cleanLine(err.Error(), protocol.MaxMessageBytes))
	}
	j.writeTerminationLog("")
	return nil
}

func (j *job) writeTerminationLog(text string) {
	_ = os.WriteFile(j.config.TerminationLog, []byte(text), 0o600) // There is nobody left to tell.
}
