import TinyQueue from 'tinyqueue';
import type { Turn } from '../../state/StateStore.js';
import { type HostThrottle, now } from './HostThrottle.js';
import { Slots } from './Slots.js';

/** Node's timers cannot wait longer than 24 days. */
const MAX_TIMER_MS = 3600_000;

interface Waiter {
  admit: () => void;
  refuse: (reason: Error) => void;
}

class Gate {
  readonly waiters: Waiter[] = [];
  inFlight = 0;
  /** Admitted requests that have not gone out. The delay runs from that moment, so the next must wait for it. */
  unsent = 0;
  isResting = false;

  constructor(
    readonly host: string,
    readonly throttle: HostThrottle,
  ) {}

  get hasRoom(): boolean {
    return this.inFlight < this.throttle.perHost && (this.unsent === 0 || this.throttle.intervalMs === 0);
  }
}

/**
 * Every request passes through here, so one host's delay and cap hold across pages, robots.txt, redirects and retries.
 * A request takes one of the shared slots only once its host is ready, so a host that must wait holds up no other.
 */
export class HostGates {
  /** Called when a host has no request waiting and may have become ready. */
  onFree: (host: string) => void = () => {};
  /** Requests that wait for their host. */
  waiting = 0;
  private readonly gates = new Map<string, Gate>();
  private readonly resting = new TinyQueue<{ gate: Gate; until: number }>([], (a, b) => a.until - b.until);
  private readonly slots: Slots;
  private timer?: NodeJS.Timeout;
  private closedBy?: Error;

  constructor(
    concurrency: number,
    private readonly createThrottle: (host: string) => HostThrottle,
    /** Waits until no other crawler is within the host's delay, and any pause that it asked of one is over. */
    private readonly awaitTurn?: (host: string, throttle: HostThrottle) => Promise<Turn | undefined>,
  ) {
    this.slots = new Slots(concurrency);
  }

  throttle(host: string): HostThrottle {
    return this.gate(host).throttle;
  }

  /** Undefined for a host that nothing has been asked of. */
  knownThrottle(host: string): HostThrottle | undefined {
    return this.gates.get(host)?.throttle;
  }

  /** Whether a request would go out at once. If not, `onFree` will be called. */
  isReady(host: string): boolean {
    const gate = this.gate(host);
    return gate.waiters.length === 0 && this.isOpen(gate);
  }

  /** Runs `send` in the host's turn. `send` calls its argument as the request goes out. */
  async request<Result>(host: string, send: (onSent: () => void) => Promise<Result>): Promise<Result> {
    this.throwIfClosed();
    const gate = this.gate(host);
    await new Promise<void>((admit, refuse) => {
      gate.waiters.push({ admit, refuse });
      this.waiting++;
      this.admitWaiters(gate);
    });
    const { throttle } = gate;
    let hasSlot = false;
    let turn: Turn | undefined;
    let sentAt: number | undefined;
    const endTurn = (): void => {
      turn?.end(now() - (sentAt ?? now()), throttle.intervalMs, throttle.restMs);
      turn = undefined;
    };
    const onSent = (): void => {
      throttle.started();
      if (sentAt === undefined) gate.unsent--;
      sentAt = now();
      if (throttle.perHost > 1) endTurn();
      if (throttle.intervalMs > 0) this.admitWaiters(gate);
    };
    try {
      if (this.awaitTurn) turn = await this.awaitTurn(host, throttle);
      if (!this.slots.tryTake()) await this.slots.take();
      hasSlot = true;
      this.throwIfClosed();
      return await send(onSent);
    } finally {
      if (hasSlot) this.slots.release();
      gate.inFlight--;
      // An attempt to connect is a request too.
      if (sentAt === undefined) onSent();
      endTurn();
      this.admitWaiters(gate);
    }
  }

  /** Refuses the requests that wait for a host. */
  dismiss(host: string, reason: Error): void {
    const waiters = this.gate(host).waiters.splice(0);
    this.waiting -= waiters.length;
    for (const waiter of waiters) waiter.refuse(reason);
  }

  close(reason: Error): void {
    this.closedBy = reason;
    clearTimeout(this.timer);
    for (const host of this.gates.keys()) this.dismiss(host, reason);
  }

  private throwIfClosed(): void {
    if (this.closedBy) throw this.closedBy;
  }

  private admitWaiters(gate: Gate): void {
    while (gate.waiters.length > 0 && this.isOpen(gate)) {
      gate.inFlight++;
      gate.unsent++;
      this.waiting--;
      gate.waiters.shift()?.admit();
    }
    this.onFree(gate.host);
  }

  /** A gate that is closed only by time is opened by the timer. */
  private isOpen(gate: Gate): boolean {
    if (!gate.hasRoom || this.closedBy) return false;
    const until = gate.throttle.readyAt;
    if (until <= now()) return true;
    if (!gate.isResting) {
      gate.isResting = true;
      this.resting.push({ gate, until });
      if (this.resting.peek()?.gate === gate) this.setTimer();
    }
    return false;
  }

  private setTimer(): void {
    clearTimeout(this.timer);
    const next = this.resting.peek();
    if (next && !this.closedBy)
      this.timer = setTimeout(() => this.wakeRested(), Math.min(Math.ceil(next.until - now()), MAX_TIMER_MS));
  }

  private wakeRested(): void {
    for (let next = this.resting.peek(); next && next.until <= now(); next = this.resting.peek()) {
      this.resting.pop();
      next.gate.isResting = false;
      this.admitWaiters(next.gate);
    }
    this.setTimer();
  }

  private gate(host: string): Gate {
    let gate = this.gates.get(host);
    if (!gate) this.gates.set(host, (gate = new Gate(host, this.createThrottle(host))));
    return gate;
  }
}
