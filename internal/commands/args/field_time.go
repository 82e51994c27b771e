package args

import "miniredisd/internal/engine"

// lastFieldTime is the latest that a hash's field may expire: 46 bits of milliseconds since 1970,
// which is in the year 4199.
const lastFieldTime = 1<<46 - 1

// FieldDeadline parses an amount of the unit as the deadline of a hash's field.
func (u TimeUnit) FieldDeadline(c *engine.Ctx, arg []byte) (int64, error) {
	amount, err := Int(arg)
	if err != nil {
		return 0, err
	}
	if amount < 0 {
		return 0, engine.Error("ERR invalid expire time, must be >= 0")
	}
	deadline, err := u.Deadline(c, amount)
	if err == nil && c.Now.ToWall(deadline) > lastFieldTime {
		return 0, errExpireTime(c)
	}
	return deadline, err
}

// FieldAmount is the reverse of FieldDeadline. Unlike a key's time, a field's is rounded up.
func (u TimeUnit) FieldAmount(c *engine.Ctx, deadline int64) int64 {
	return u.Amount(c, deadline+(u.millis()-1)/2)
}
