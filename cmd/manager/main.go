// The manager runs Loam's controllers and its gateway.
package main

import (
	"flag"
	"log/slog"
	"os"
	"runtime"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/loam-operator/loam/internal/limits/memory"
	"github.com/loam-operator/loam/internal/manager"
)

func main() {
	var options manager.Options
	options.Bind(flag.CommandLine)
	flag.Parse()
	if options.PprofAddress == "0" {
		runtime.MemProfileRate = 0 // Nobody could read the samples, and their table takes over a MiB.
	}

	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, nil))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)
	if flag.NArg() > 0 {
		if commands().ExecuteContext(ctrl.SetupSignalHandler()) != nil {
			os.Exit(1)
		}
		return
	}
	logger.Info("tuned the garbage collector", "limitBytes", memory.TuneCollector(os.DirFS("/")))
	if err := manager.Run(ctrl.SetupSignalHandler(), ctrl.GetConfigOrDie(), options); err != nil {
		logger.Error(err, "the manager stopped")
		os.Exit(1)
	}
}
