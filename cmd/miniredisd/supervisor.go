package main

import (
	"log/slog"

	"github.com/coreos/go-systemd/v22/daemon"

	"miniredisd/internal/config"
)

// What systemd is told. STATUS is the text that "systemctl status" shows.
const (
	noticeLoading = "STATUS=Loading"
	noticeReady   = daemon.SdNotifyReady + "\nSTATUS=Ready to accept connections"
	noticeSaving  = "STATUS=Preparing to stop"
	noticeUnsaved = "STATUS=Still running, as the data could not be saved"
	// This starts a countdown to SIGKILL, so it waits until the stop is certain.
	noticeStopping = daemon.SdNotifyStopping + "\nSTATUS=Stopped"
)

// supervisor returns a function that sends a notice to systemd, if the settings ask for that.
func supervisor(settings *config.Config, logger *slog.Logger) (notify func(notice string)) {
	if !settings.UnderSystemd() {
		if settings.Supervised == config.Systemd {
			logger.Warn("Not telling systemd, as NOTIFY_SOCKET is not set. The unit needs Type=notify")
		}
		return func(string) {}
	}
	return func(notice string) {
		if _, err := daemon.SdNotify(false, notice); err != nil {
			logger.Warn("Cannot tell systemd", "error", err)
		}
	}
}
