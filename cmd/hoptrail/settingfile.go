package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

const maxSettingFile = 64 << 10

// settingFromFile gives a flag the content of the file that HOPTRAIL_<FLAG>_FILE names, which is how Docker, Kubernetes
// and systemd hand over secrets.
func settingFromFile(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (value any, err error) {
	for _, variable := range flag.Envs {
		if path := os.Getenv(variable + "_FILE"); path != "" {
			if os.Getenv(variable) != "" {
				return nil, fmt.Errorf("set %[1]s or %[1]s_FILE, not both", variable)
			}
			if value, err = readSetting(path); err != nil {
				return nil, fmt.Errorf("%s_FILE: %w", variable, err)
			}
		}
	}
	return value, nil
}

func readSetting(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		// The path is left out, in case the secret itself was put in its place.
		return "", errors.Unwrap(err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxSettingFile+1))
	value := strings.TrimSpace(strings.TrimPrefix(string(content), "\uFEFF"))
	switch {
	case err != nil:
		return "", err
	case len(content) > maxSettingFile:
		return "", fmt.Errorf("%s is larger than 64 KB", path)
	case value == "":
		// Taking it as not set would quietly start on the embedded stores.
		return "", fmt.Errorf("%s is empty", path)
	}
	return value, nil
}
