import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.redisson.api.RateType;

class RedissonObjectTest extends TwoRedissons {
  @Test
  void semaphoreAdmitsNoMoreThanItsPermits() throws Exception {
    var semaphore = first.getSemaphore("semaphore");
    assertTrue(semaphore.trySetPermits(3));
    assertFalse(semaphore.tryAcquire(4));
    var room = new Scenarios.Room(3);
    Scenarios.contend(8, 15, thread -> {
      var permits = clientOf(thread).getSemaphore("semaphore");
      permits.acquire();
      room.visit();
      permits.release();
    });
    assertEquals(3, semaphore.availablePermits());
  }

  @Test
  void latchOpensAtZero() throws Exception {
    var latch = first.getCountDownLatch("latch");
    assertTrue(latch.trySetCount(5));
    var opened = second.getCountDownLatch("latch").awaitAsync();
    Scenarios.contend(4, 1, thread -> clientOf(thread).getCountDownLatch("latch").countDown());
    assertEquals(1, latch.getCount());
    assertFalse(opened.isDone());
    latch.countDown();
    Scenarios.result(opened);
  }

  @Test
  @SuppressWarnings("deprecation") // Its successor is not in Redisson's free edition.
  void delayedQueueDeliversWhatIsDue() throws Exception {
    var delayed = first.getDelayedQueue(first.<String>getBlockingQueue("reminders"));
    delayed.offer("tomorrow", 1, TimeUnit.DAYS);
    delayed.offer("cancelled", 1, TimeUnit.DAYS);
    long start = System.currentTimeMillis();
    delayed.offer("soon", 300, TimeUnit.MILLISECONDS);
    delayed.offer("later", 600, TimeUnit.MILLISECONDS);
    assertTrue(delayed.remove("cancelled"));

    var due = second.<String>getBlockingQueue("reminders");
    assertEquals("soon", due.poll(Scenarios.PATIENCE_MS, TimeUnit.MILLISECONDS));
    assertEquals("later", due.poll(Scenarios.PATIENCE_MS, TimeUnit.MILLISECONDS));
    assertTrue(System.currentTimeMillis() - start >= 600);
    assertEquals(List.of("tomorrow"), delayed.readAll());
    assertTrue(due.isEmpty());
    delayed.destroy();
  }

  @Test
  void rateLimiterGrantsExactlyItsRate() throws Exception {
    assertTrue(first.getRateLimiter("hourly").trySetRate(RateType.OVERALL, 25, Duration.ofHours(1)));
    var granted = new AtomicInteger();
    Scenarios.contend(4, 15, thread -> {
      if (clientOf(thread).getRateLimiter("hourly").tryAcquire()) {
        granted.incrementAndGet();
      }
    });
    assertEquals(25, granted.get());
  }

  @Test
  void rateLimiterRefills() {
    var limiter = first.getRateLimiter("refilled");
    assertTrue(limiter.trySetRate(RateType.OVERALL, 2, Duration.ofMillis(300)));
    long start = System.currentTimeMillis();
    for (int i = 0; i < 5; i++) {
      assertTrue(limiter.tryAcquire(Scenarios.PATIENCE));
    }
    assertTrue(System.currentTimeMillis() - start >= 600);
  }

  @Test
  void bloomFilterHasNoFalseNegativesAndFewFalsePositives() {
    var filter = first.<String>getBloomFilter("bloom");
    assertTrue(filter.tryInit(2000, 0.01));
    filter.add(names("member", 2000));

    assertFalse(second.getBloomFilter("bloom").tryInit(10, 0.5));
    var shared = second.<String>getBloomFilter("bloom");
    assertEquals(2000, shared.contains(names("member", 2000)));
    assertTrue(shared.contains(names("stranger", 2000)) < 60);
    assertEquals(2000, shared.count(), 100);
  }

  private static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }
}
