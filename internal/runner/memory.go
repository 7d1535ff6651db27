package runner

import "strconv"

const gibibyte = 1 << 30

// tuneCollector trades memory for time in the engine and its providers. What env already sets stays.
func tuneCollector(env map[string]string, limit int64) {
	settings := map[string]string{"GOGC": "400"}
	if limit > 0 {
		// Up to four large processes share the limit: two engines, each with a provider.
		settings["GOMEMLIMIT"] = strconv.FormatInt(limit/3, 10)
		settings["GOGC"] = strconv.FormatInt(min(max(200*limit/gibibyte, 100), 400), 10)
	}
	for name, value := range settings {
		if env[name] == "" {
			env[name] = value
		}
	}
}
