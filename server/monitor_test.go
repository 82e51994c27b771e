package server_test

import (
	"testing"

	"miniredisd/server"
)

func TestAMonitorThatDoesNotReadIsCutOff(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--client-output-buffer-limit", "normal 1mb 0 0")
		monitor, writer := dial(t, s), dial(t, s)
		monitor.exchange("MONITOR\r\n", "+OK\r\n")
		eventually(t, "the monitor is gone", func() bool {
			writer.store("key", 256*kb)
			return writer.info("client_output_buffer_limit_disconnections") == 1
		})
		monitor.expectCutOff()
		writer.ping()
	})
}
