import { type ComponentProps, type MouseEvent, useEffect, useState } from "react";

/** Longer than the second tap of a double one. */
const ARMING_MS = 500;

/** The second click of a double one was aimed at whatever was there before. */
export const isRepeated = ({ detail }: MouseEvent) => detail > 1;

/** A button that appears under the finger, and must not take a tap that was meant for the one before it. */
export function DeliberateButton({ onClick, disabled, ...rest }: ComponentProps<"button">) {
  const [isArmed, arm] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => arm(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <button
      {...rest}
      type="button"
      disabled={disabled || !isArmed}
      onClick={(click) => isRepeated(click) || onClick?.(click)}
    />
  );
}
