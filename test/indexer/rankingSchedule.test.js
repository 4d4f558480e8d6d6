import { expect } from 'chai';
import { RankingSchedule } from '#dist/indexer/cluster/RankingSchedule.js';

/** In seconds, the pause after each of these rounds. */
function pausesAfter(durations) {
  const schedule = new RankingSchedule();
  return durations.map((seconds) => {
    const [startedAt, endedAt] = [schedule.dueAt, schedule.dueAt + seconds * 1000];
    schedule.record(startedAt, endedAt);
    return (schedule.dueAt - endedAt) / 1000;
  });
}

describe("the pause between a cluster's ranking rounds", () => {
  it('is ten times a round, from five seconds to ten minutes', () => {
    expect(pausesAfter([0.1, 0.1, 3, 3, 3600, 3600])).to.eql([5, 5, 5, 30, 30, 600]);
  });

  it('is no longer after a round that an outage held up', () => {
    expect(pausesAfter([2, 2, 7200, 2])).to.eql([5, 20, 20, 20]);
  });
});
