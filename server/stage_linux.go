package server

import "miniredisd/internal/engine"

const (
	// Connections are served in rounds: read from several, run the requests of each, then write
	// to each. Every step finds its own code and data still in the cache, and a client on this
	// machine is woken once for the round. A round ends at so many connections or bytes.
	roundConns = 32
	roundBytes = 64 << 10
)

// A stage is where the loop plays its rounds. Connections share its buffers, and keep for
// themselves only what they cannot run or send.
type stage struct {
	input, replies []byte
	batch          engine.Batch
	turns          []turn
	sent, played   int // how many of the turns have got so far
}

// A turn is one connection's part in a round.
type turn struct {
	conn           *loopConn
	input, replies []byte
}

func newStage() *stage {
	return &stage{input: make([]byte, 0, 2*roundBytes), replies: make([]byte, 0, 2*engine.ReplyQuota)}
}

// playRound runs the requests of the connections that have been entered, flushes the journal
// once for them all, and sends the replies.
func (l *loop) playRound() {
	s, used := l.stage, 0
	for s.played < len(s.turns) {
		t := &s.turns[s.played]
		t.replies = t.conn.run(&s.batch, t.input, s.replies[used:used])
		t.conn.overruns = false
		s.played++
		if used += len(t.replies); used >= roundBytes || s.played == len(s.turns) {
			l.sendPlayed()
			used = 0
		}
	}
	clear(s.turns)
	s.turns, s.input, s.sent, s.played = s.turns[:0], s.input[:0], 0, 0
}

func (l *loop) sendPlayed() {
	s, err := l.stage, l.server.engine.FlushJournal()
	for _, t := range s.turns[s.sent:s.played] {
		t.conn.send(t.conn.stream, t.conn.confirm(t.replies, err))
		l.settle(t.conn)
	}
	s.sent = s.played
}

// serveOthers makes one pass from inside the turn of a connection whose script is overrunning. That
// turn is still using the stage, so the pass has another.
func (l *loop) serveOthers(c *loopConn) {
	if !c.overruns {
		l.leaveAlone(c)
	}
	if l.relief == nil {
		l.relief = newStage()
	}
	l.stage, l.relief = l.relief, l.stage
	l.runTimers()
	if err := l.pass(0); err != nil {
		l.server.stop(err)
	}
	l.stage, l.relief = l.relief, l.stage
}

// leaveAlone takes the other connections out of c's round. Those before it get their replies, and
// those after it keep their requests for another turn.
func (l *loop) leaveAlone(c *loopConn) {
	s := l.stage
	c.overruns = true
	l.sendPlayed()
	for _, t := range s.turns[s.played+1:] {
		if !t.conn.finished() {
			t.conn.hold(t.conn.receive(t.input))
			t.conn.unrun = true
		}
		l.settle(t.conn)
	}
	clear(s.turns[s.played+1:])
	s.turns = s.turns[:s.played+1]
	if l.poller.Change(c.socket, c.interest, 0) == nil { // If not, its events are only ignored.
		c.interest = 0
	}
}
