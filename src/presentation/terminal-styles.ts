import { visible } from './plain';

const styled = (code: number, end: number) => (text: string) => `\x1b[${code}m${visible(text)}\x1b[${end}m`;
export const dim = styled(2, 22);
export const red = styled(31, 39);
export const cyan = styled(36, 39);
export const yellow = styled(33, 39);
