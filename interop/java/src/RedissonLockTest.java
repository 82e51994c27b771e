import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.redisson.api.RLock;

class RedissonLockTest extends TwoRedissons {
  @Test
  void lockIsReentrantAndOnlyItsOwnerUnlocksIt() {
    RLock mine = first.getLock("reentrant");
    RLock theirs = second.getLock("reentrant");
    mine.lock();
    mine.lock();
    assertEquals(2, mine.getHoldCount());
    assertThrows(IllegalMonitorStateException.class, theirs::unlock);
    mine.unlock();
    assertFalse(theirs.tryLock());
    mine.unlock();
    assertTrue(theirs.tryLock());
    theirs.unlock();
  }

  @Test
  void lockExcludesUnderContention() throws Exception {
    var room = new Scenarios.Room(1);
    Scenarios.contend(6, 20, thread -> {
      RLock lock = clientOf(thread).getLock("contended");
      lock.lock();
      room.visit();
      lock.unlock();
    });
    assertFalse(first.getLock("contended").isLocked());
  }

  /** The lease outlasts our patience, so only the unlock script's PUBLISH can wake the waiter. */
  @Test
  void unlockWakesAWaiter() throws Exception {
    RLock lock = first.getLock("awaited");
    lock.lock(1, TimeUnit.HOURS);
    var waiter = second.getLock("awaited").lockAsync(1, TimeUnit.HOURS);
    var channel = first.getTopic("redisson_lock__channel:{awaited}");
    Scenarios.eventually("the waiter subscribes", () -> channel.countSubscribers() == 1);
    assertFalse(waiter.isDone());
    lock.unlock();
    Scenarios.result(waiter);
    assertFalse(lock.tryLock());
  }

  @Test
  void fairLockServesInOrderOfArrival() throws Exception {
    RLock held = first.getFairLock("fair");
    held.lock();
    var line = first.getList("redisson_lock_queue:{fair}");
    var served = new CopyOnWriteArrayList<Integer>();
    var waiters = new ArrayList<Future<Void>>();
    for (int place : List.of(1, 2, 3, 4, 5)) {
      waiters.add(Scenarios.inBackground(() -> {
        RLock lock = clientOf(place).getFairLock("fair");
        lock.lock();
        served.add(place);
        lock.unlock();
        return null;
      }));
      Scenarios.eventually("the waiter is in line", () -> line.size() == place);
    }
    held.unlock();
    for (var waiter : waiters) {
      Scenarios.result(waiter);
    }
    assertEquals(List.of(1, 2, 3, 4, 5), served);
  }

  @Test
  void readersShareAndAWriterDoesNot() {
    var mine = first.getReadWriteLock("shared");
    var theirs = second.getReadWriteLock("shared");
    assertTrue(mine.readLock().tryLock());
    assertTrue(theirs.readLock().tryLock());
    mine.readLock().unlock();
    assertFalse(mine.writeLock().tryLock());
    theirs.readLock().unlock();

    assertTrue(mine.writeLock().tryLock());
    assertFalse(theirs.readLock().tryLock());
    assertFalse(theirs.writeLock().tryLock());
    mine.writeLock().unlock();
  }

  @Test
  void readersNeverMeetAWriter() throws Exception {
    var writers = new Scenarios.Room(1);
    Scenarios.contend(6, 15, thread -> {
      var locks = clientOf(thread).getReadWriteLock("document");
      boolean writes = thread < 3;
      RLock lock = writes ? locks.writeLock() : locks.readLock();
      lock.lock();
      if (writes) {
        writers.visit();
      } else {
        writers.assertEmpty();
      }
      lock.unlock();
    });
  }

  @Test
  void watchdogKeepsALockUntilItsOwnerIsGone() throws Exception {
    int lease = 6000;
    RLock theirs = second.getLock("watched");
    var owner = Redissons.connect(Scenarios.PORT, config -> config.setLockWatchdogTimeout(lease));
    try {
      owner.getLock("watched").lock();
      assertFalse(theirs.tryLock(lease + 500, TimeUnit.MILLISECONDS));
    } finally {
      owner.shutdown();
    }
    assertTrue(theirs.tryLock(Scenarios.PATIENCE_MS, TimeUnit.MILLISECONDS));
    theirs.unlock();
  }
}
