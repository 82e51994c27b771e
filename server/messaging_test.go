package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"miniredisd/server"
)

func (p *peer) subscribe(channel string) *peer {
	p.t.Helper()
	p.exchange(request("SUBSCRIBE", channel), "*3\r\n"+bulk("subscribe")+bulk(channel)+":1\r\n")
	return p
}

func TestASubscriberThatStopsReadingIsCutOffAlone(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--client-output-buffer-limit", "pubsub 1mb 0 0")
		stuck, keen, publisher := dial(t, s).subscribe("c"), dial(t, s).subscribe("c"), dial(t, s)
		for i, receivers := 0, ":2"; receivers == ":2"; i++ {
			message := strings.Repeat(fmt.Sprintf("%08d", i), 8*kb)
			publisher.send(request("PUBLISH", "c", message))
			receivers = publisher.line()
			keen.expect(request("message", "c", message))
		}
		stuck.expectCutOff()
		assert.Equal(t, 1, publisher.info(outputLimitHits))
	})
}

func TestOneTransactionCannotQueueMoreThanASubscribersLimit(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--client-output-buffer-limit", "pubsub 64kb 0 0")
		subscriber, publisher := dial(t, s).subscribe("c"), dial(t, s)
		publish := request("PUBLISH", "c", strings.Repeat("x", 40*kb))
		publisher.exchange("MULTI\r\n"+publish+publish+publish+"EXEC\r\n",
			"+OK\r\n+QUEUED\r\n+QUEUED\r\n+QUEUED\r\n*3\r\n:1\r\n:1\r\n:1\r\n")
		assert.Zero(t, subscriber.expectCutOff(), "no part of a message may be sent")
	})
}

func TestMessagesKeepTheirOrderAndASubscriberIsHeardAmongThem(t *testing.T) {
	const messages = 5000
	var publishes, delivered strings.Builder
	for i := range messages {
		publishes.WriteString(request("PUBLISH", "c", fmt.Sprint(i)))
		delivered.WriteString(request("message", "c", fmt.Sprint(i)))
	}
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		first, second := dial(t, s).subscribe("c"), dial(t, s).subscribe("c")
		dial(t, s).exchange(publishes.String(), strings.Repeat(":2\r\n", messages))
		for _, p := range []*peer{first, second} {
			p.exchange("UNSUBSCRIBE\r\n", delivered.String()+"*3\r\n"+bulk("unsubscribe")+bulk("c")+":0\r\n")
		}
	})
}

func TestAClosedConnectionLeavesNothingBehind(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options)
		observer, reader, broadcaster := dial(t, s), dial(t, s), dial(t, s)
		reader.send("HELLO 3\r\nCLIENT TRACKING ON\r\nGET k\r\nWATCH k\r\nSUBSCRIBE c\r\nPSUBSCRIBE p\r\nSSUBSCRIBE s\r\nBLPOP l 0\r\n")
		broadcaster.send("CLIENT TRACKING ON BCAST\r\nMULTI\r\nSET k v\r\n")
		fields := strings.Fields(`tracking_total_keys tracking_total_prefixes total_watched_keys watching_clients
			pubsub_channels pubsub_patterns pubsubshard_channels pubsub_clients blocked_clients`)
		for _, field := range fields {
			observer.awaitInfo(field, 1)
		}
		assert.NoError(t, reader.socket.Close())
		assert.NoError(t, broadcaster.socket.Close())
		observer.awaitInfo("connected_clients", 1)
		for _, field := range append(fields, "tracking_clients") {
			assert.Zero(t, observer.info(field), field)
		}
		observer.exchange("EXISTS k\r\n", ":0\r\n")
	})
}

func TestAKeyThatExpiresUnreadIsReported(t *testing.T) {
	onBothTransports(t, func(t *testing.T, options server.Options) {
		s := startServer(t, options, "--notify-keyspace-events", "Ex", "--hz", "500")
		const channel = "__keyevent@0__:expired"
		subscriber := dial(t, s).subscribe(channel)
		dial(t, s).exchange("SET k v PX 20\r\n", "+OK\r\n")
		subscriber.expect(request("message", channel, "k"))
	})
}

func TestATransactionIsBounded(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}, "--client-query-buffer-limit", "1mb"))
	set := request("SET", "k", strings.Repeat("x", 600*kb))
	p.exchange("MULTI\r\n"+set, "+OK\r\n+QUEUED\r\n")
	p.exchange(set, "-ERR the transaction is larger than client-query-buffer-limit\r\n")
	p.exchange("EXEC\r\nEXISTS k\r\n", "-EXECABORT Transaction discarded because of previous errors.\r\n:0\r\n")
}

func TestAConnectionsNamesAreBounded(t *testing.T) {
	const refused = "-ERR the connection's subscriptions, watched keys and prefixes would pass client-query-buffer-limit\r\n"
	p := dial(t, startServer(t, server.Options{}, "--client-query-buffer-limit", "1mb"))
	first, second := strings.Repeat("a", 300*kb), strings.Repeat("b", 300*kb)
	p.exchange(request("WATCH", first), "+OK\r\n")
	p.exchange(request("SUBSCRIBE", second), refused)
	p.exchange(request("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", second), refused)
	p.exchange(request("WATCH", second)+"MULTI\r\nSET k v\r\nEXEC\r\n", refused+"+OK\r\n+QUEUED\r\n*-1\r\n")
	p.subscribe(second)
}

func TestTheTrackingTableIsBoundedInKeysAndBytes(t *testing.T) {
	p := dial(t, startServer(t, server.Options{}, "--tracking-table-max-keys", "10"))
	p.exchange("CLIENT TRACKING ON\r\n", "+OK\r\n")
	for i := range 5 {
		p.exchange(request("EXISTS", fmt.Sprint(i, strings.Repeat("k", 400*kb))), ":0\r\n")
	}
	assert.Equal(t, 2, p.info("tracking_total_keys"))
	exists := []string{"EXISTS"}
	for i := range 5000 {
		exists = append(exists, fmt.Sprint(i))
	}
	p.exchange(request(exists...), ":0\r\n")
	assert.Equal(t, 10, p.info("tracking_total_keys"))
}

func TestMessagesComeBeforeTheLaterReplyToABlockedCommand(t *testing.T) {
	s := startServer(t, server.Options{})
	waiter, other := dial(t, s), dial(t, s)
	waiter.send("HELLO 3\r\n")
	for waiter.line() != "modules" {
		continue
	}
	waiter.exchange("SUBSCRIBE c\r\n", "*0\r\n>3\r\n"+bulk("subscribe")+bulk("c")+":1\r\n")
	waiter.send("BLPOP l 0\r\n")
	other.awaitInfo("blocked_clients", 1)
	other.send("MULTI\r\nPUBLISH c early\r\nLPUSH l x\r\nEXEC\r\n")
	waiter.expect(">3\r\n" + bulk("message") + bulk("c") + bulk("early") + popped("l", "x"))
}
