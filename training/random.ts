/** Seeded, so that the same data always gives the same weights. */
export class Random {
  private state = 1

  next(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0
    return (this.state >>> 0) / 2 ** 32
  }

  pick<Item>(items: Item[]): Item {
    return items[Math.floor(this.next() * items.length)]!
  }

  shuffle<Item>(items: Item[]): Item[] {
    for (let last = items.length - 1; last > 0; last--) {
      const other = Math.floor(this.next() * (last + 1))
      ;[items[last], items[other]] = [items[other]!, items[last]!]
    }
    return items
  }
}
